"""Choosing the associations, where several tables of a folder could be them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mdbench.api.folder.associations import Candidate
from mdbench.api.folder.contents import Item, listing, reason, sentence
from mdbench.api.folder.sizes import is_numbered, keys_of
from mdbench.core.dataset import Data
from mdbench.core.parts import AXES
from mdbench.errors import InputError
from mdbench.tables import axis_of

_NEGATIVES = re.compile(r"neg|unknown|unlabel|zero|(?<![a-z])non(?![a-z]|.coding)", re.IGNORECASE)
_PARTS = re.compile(r"train|test|valid|fold", re.IGNORECASE)


def choose(candidates: Sequence[Candidate], folder: Path) -> tuple[Candidate, dict[Item, str]]:
    """The associations, and why each other candidate is not."""
    passed_over: dict[Item, str] = {}
    left = list(candidates)

    def drop(losers: Sequence[Candidate], why: str) -> None:
        if len(losers) < len(left):
            passed_over.update({each.item: why for each in losers})
            left[:] = [each for each in left if each not in losers]

    negatives = [each for each in left if _NEGATIVES.search(each.item.title)]
    drop(negatives, "its name speaks of negatives")
    # One part of a split may fit the other files as well as the whole does.
    if any(each.support == len(AXES) and not _PARTS.search(each.item.title) for each in left):
        unsupported = [each for each in left if each.support < len(AXES)]
        drop(unsupported, "the other files fit it less. To use it, set `associations`")
    if any(each.loaded and axis_of(each.data.diseases) == "disease" for each in left):
        drop([each for each in left if _has_no_diseases(each)], "its names are not diseases'")
    left.sort(key=_completeness, reverse=True)
    pairs = {each: frozenset(_pairs(each.data)) for each in left if each.loaded}
    first_with: dict[frozenset[tuple[str, str]], Candidate] = {}
    for each, own in pairs.items():
        if (first := first_with.setdefault(own, each)) is not each:
            drop([each], f"the same pairs as {first.item.shown(folder)}")
    if len(left) > 2 and all(each.loaded for each in left):
        *parts, whole = sorted(left, key=lambda each: len(pairs[each]))
        if pairs[whole] == frozenset().union(*(pairs[each] for each in parts)):
            drop(parts, f"a part of {whole.item.shown(folder)}")
    if len(left) > 1 or left[0] in negatives:
        raise _which(left, folder)
    return left[0], passed_over


def _completeness(candidate: Candidate) -> tuple[bool, int]:
    """Of copies, the best is in the authors' order, and has the entities that have no pair."""
    if not candidate.loaded:
        return False, 0
    return candidate.is_in_order("mirna"), candidate.data.known.size


def _has_no_diseases(candidate: Candidate) -> bool:
    if not candidate.loaded or is_numbered(candidate.data, "disease"):
        return False
    names = candidate.data.diseases
    # Genes and RNAs are single words, with capitals or digits, and so are diseases' identifiers.
    is_identified = any(re.match(r"D\d{6}|C\d{6}|DOID|MESH|\d+$", name) for name in names[:20])
    return axis_of(names) != "disease" and not is_identified and " " not in "".join(names)


def _pairs(data: Data) -> Iterator[tuple[str, str]]:
    mirnas, diseases = (
        map(str, range(len(data.names(axis))))
        if is_numbered(data, axis)
        else keys_of(data.names(axis), axis)
        for axis in AXES
    )
    rows, columns = list(mirnas), list(diseases)
    return ((rows[row], columns[column]) for row, column in data.pairs.tolist())


def _which(candidates: Sequence[Candidate], folder: Path) -> InputError:
    described = [replace(each.item, about=_about(each)) for each in candidates]
    return InputError(
        f"{folder}: which file holds the known associations? Set `associations` to it, with "
        f"`sheet` for a name in brackets.{listing(described, folder)}"
    )


def _about(candidate: Candidate) -> str:
    item = candidate.item
    if candidate.doubt:
        return f"{item.about}. {sentence(reason(candidate.doubt, item.path))}"
    data = candidate.data
    return f"{data.shape[0]:,} x {data.shape[1]:,}, {len(data.pairs):,} pairs"
