"""Laying a folder's similarities on its dataset, and testing whether they follow the pairs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdbench.api.folder.associations import Candidate, Options
from mdbench.api.folder.contents import Item, reason, sentence
from mdbench.api.folder.sizes import keys_of
from mdbench.core.arrays import Floats, Mask
from mdbench.core.parts import AXES, Axis
from mdbench.core.training import Context, Training
from mdbench.errors import InputError
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.components import Builder

_MASK = re.compile(r"weight|mask|(?<![a-z])w(?![a-z])", re.IGNORECASE)
_FROM_PAIRS = re.compile(r"func|misim|gip|gauss|kernel|integrat|(?<![a-z])[fg]sm?(?![a-z])", re.I)
_MOST_PARTNERS = 4


@dataclass(frozen=True, eq=False)
class Supplied:
    """A similarity as a part of a recipe, or why it is none."""

    item: Item
    axis: Axis | None = None
    entry: Options | None = None
    values: Floats | None = None
    names: Item | None = None
    """The list that names its rows, if that is not the dataset's."""
    follows: str | None = None
    """How it follows the known pairs."""
    problem: str = ""
    question: str = ""

    @property
    def verdict(self) -> str:
        if self.follows:
            return f"It follows the pairs, and so leaks: {self.follows}"
        if _FROM_PAIRS.search(self.item.title):
            return (
                "It was not shown to follow the pairs, but its name is that of a similarity "
                "which is made from associations"
            )
        doubt = "It was not shown to follow the pairs, which does not prove it independent"
        if self.axis == "mirna":
            return f"{doubt}: MISIM, made from older associations, passes too"
        return doubt


def supplied_with(chosen: Candidate, builder: Builder, encoding: str | None) -> list[Supplied]:
    items = [each for each in chosen.around if each.kind == "similarity"]
    placed = [_placed(item, chosen, builder, encoding) for item in items]
    known = chosen.data.known
    return [_tested(each, placed, known) for each in placed]


def _placed(item: Item, chosen: Candidate, builder: Builder, encoding: str | None) -> Supplied:
    if item.is_binary and _MASK.search(item.title):
        return Supplied(item, problem="a mask of where a similarity is defined")
    found, problems = [], []
    for axis in AXES:
        try:
            options, names = _alignment(item, chosen, axis)
            entry = {"name": "matrix", **item.source, **options}
            if encoding:
                entry["encoding"] = encoding
            values = _values(builder, entry, chosen.dataset, axis)
        except InputError as error:
            problems.append((axis != item.axis, reason(error, item.path)))
            continue
        if not values.all():
            entry["zero_is_undefined"] = True
        found.append(Supplied(item, axis, entry, values, names))
    of_its_side = [each for each in found if each.axis == item.axis]
    if of_its_side or (len(found) == 1 and (item.axis is None or item.is_named)):
        return (of_its_side or found)[0]
    if len(found) > 1:
        return _asking(item, "Is it of the miRNAs or of the diseases? Both sides have its size.")
    if found:
        question = f"Its name speaks of {item.axis}s, but it has the size of the other side."
        return _asking(item, f"{question} Is `rows` or `mirna_column` right?")
    problem = min(problems, key=lambda each: each[0])[1]
    has_a_size = item.size in (*chosen.data.shape, *(len(chosen.written(axis)) for axis in AXES))
    if item.is_named or has_a_size or item.axis:
        return _asking(item, f"Does it belong to these associations? {sentence(problem)}")
    return Supplied(item, problem="its size is that of neither side")


def _asking(item: Item, question: str) -> Supplied:
    return Supplied(item, problem="see the question", question=question)


def _alignment(item: Item, chosen: Candidate, axis: Axis) -> tuple[Options, Item | None]:
    """How a similarity finds its entities: by its names, by a list, or by the dataset's order."""
    if item.is_named:
        return {}, None
    if item.is_edge_list and item.axis != axis:
        raise InputError("nothing says which side its indices are of. Add it to a recipe yourself.")
    own = keys_of(chosen.written(axis), axis)
    orders = {}
    for listed in chosen.around:
        for reading in listed.lists if listed.kind == "names" else ():
            keys = keys_of(reading.names, axis) if len(reading.names) == item.size else ()
            if 2 * len(set(keys) & set(own)) > min(len(keys), len(own)):
                orders[listed] = keys
    nearest = max((each.nearness(item) for each in orders), default=0)
    orders = {each: keys for each, keys in orders.items() if each.nearness(item) == nearest}
    if chosen.is_in_order(axis) and (not orders or own in orders.values()):
        return {"in_order": True}, None
    if len(set(orders.values())) != 1:
        raise InputError(
            f"it has no names, and no single list of {item.size} {axis}s gives its order. "
            "Add it to a recipe with `names` set to the list that belongs to it."
        )
    listed = next(iter(orders))
    return {"names": listed.source if listed.sheet else listed.source["path"]}, listed


def _values(builder: Builder, entry: Options, loaded: LoadedDataset, axis: Axis) -> Floats:
    similarity, data = builder.build("similarity", entry), loaded.data
    side = {name: loaded.side(name) for name in loaded.visible(similarity.wants)}
    nothing = Training(Context(data.mirnas, data.diseases, side), np.zeros(data.shape, dtype=bool))
    values: Floats = similarity.compute(nothing.shown_to(similarity), axis).values
    return values


def _tested(supplied: Supplied, others: Sequence[Supplied], known: Mask) -> Supplied:
    if supplied.values is None:
        return supplied
    partners = [
        each.values for each in others if each.values is not None and each.axis != supplied.axis
    ]
    profiles = known if supplied.axis == "mirna" else known.T
    cause = follows_pairs(supplied.values, profiles, partners[:_MOST_PARTNERS])
    return replace(supplied, follows=cause)
