"""Deciding what a component is shown. Only here can anything be given the full matrix."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from mdbench.core.arrays import Array, Mask, read_only
from mdbench.core.component import Consumer, nested
from mdbench.core.dataset import Data
from mdbench.core.literature import Literature, Mentions, Papers, visible_literature
from mdbench.core.order import Axes, Order
from mdbench.core.parts import AXES, Axis, Part
from mdbench.core.recipe import Ingredient, Recipe
from mdbench.core.similarity import Similarity
from mdbench.core.training import Context, FixedParts, Training, side_names
from mdbench.core.validation import Cut
from mdbench.errors import Skip
from mdbench.host.clean_process import apart
from mdbench.host.fingerprint import outside_code
from mdbench.leaks.supplied import derived_side, refuse_leaking_parts
from mdbench.runner.loading import LoadedDataset

LISTED = "listed-"
"""Side data named so lists the names in the file's own order, for similarities that go by it."""


@dataclass(frozen=True)
class Access:
    """What a fit is given beside its training pairs."""

    recipe: Recipe | None
    side: tuple[str, ...]
    """Independent side data."""
    recipe_side: tuple[str, ...] = ()
    """Side data for the recipe's fixed parts. Under a leaking recipe, any that they ask for."""
    note: str = ""
    derived: tuple[str, ...] = ()
    """Those of `recipe_side` that no part is shown. Supplied parts are compared with them."""
    by_paper: tuple[str, ...] = ()
    """Those of `side` that have papers. They differ from view to view."""
    file_order: bool = False
    """Whether it sees the entities in the dataset's own order, which can betray held-out pairs."""
    supplied: bool = False
    """Whether it is given something that is independent of the pairs only on someone's word."""


def grant(loaded: LoadedDataset, consumers: Sequence[Consumer], recipe: Recipe) -> Access:
    """What `consumers` get under `recipe`. Raises `Skip` if the dataset lacks what they need."""
    for consumer in consumers:
        if lacking := _lacking(loaded, consumer, leaks=False):
            raise Skip(f"{consumer.name} needs {lacking}")
    side = side_names(consumers)
    stands_in = side and not loaded.visible(side)
    absent = f"Runs with none of its side data: {', '.join(sorted(side))}." if stands_in else ""
    kept: Recipe | None = None
    if any("similarities" in (*each.inputs()[0], *each.inputs()[1]) for each in consumers):
        kept, left_out = _usable(loaded, recipe)
        absent = f"{absent} {left_out}".strip()
    similarities = [each.similarity for each in kept.ingredients()] if kept else []
    for_recipe = side_names(similarities)
    derived = derived_side(kept, loaded.available) if kept else ()
    visible = tuple(loaded.visible(side | for_recipe))
    by_paper = _with_papers(loaded, visible)
    on_trust = visible if outside_code(loaded.dataset) else ()
    for name in on_trust:
        loaded.require_independent(name)
    return Access(
        kept,
        visible,
        (*loaded.visible(for_recipe, recipe.leaks), *derived),
        absent,
        derived,
        by_paper,
        file_order=_needs_file_order(consumers, similarities, by_paper),
        supplied=bool(on_trust),
    )


def _usable(loaded: LoadedDataset, recipe: Recipe) -> tuple[Recipe, str]:
    """`recipe` without the parts whose side data the dataset lacks, and a note on those."""

    def usable(ingredient: Ingredient) -> bool:
        return not _lacking(loaded, ingredient.similarity, recipe.leaks)

    kept = replace(
        recipe, mirna=recipe.mirna.keeping(usable), disease=recipe.disease.keeping(usable)
    )
    left_out = "; ".join(
        dict.fromkeys(
            f"'{each.label}' needs {_lacking(loaded, each.similarity, recipe.leaks)}"
            for each in recipe.ingredients()
            if not usable(each)
        )
    )
    if not (kept.mirna.parts and kept.disease.parts):
        raise Skip(f"similarity {left_out}")
    remaining = ", ".join(dict.fromkeys(each.label for each in kept.ingredients()))
    return kept, f"Runs on {remaining} alone: {left_out}." if left_out else ""


def _needs_file_order(
    consumers: Sequence[Consumer], similarities: Sequence[Similarity], by_paper: Sequence[str]
) -> bool:
    # A supplied similarity needs that order. Only if it is computed once can it have it alone.
    if any(each.is_supplied() and side_names([each]) & {*by_paper} for each in similarities):
        return True
    parts = nested([consumers, similarities])
    return any(isinstance(each, Consumer) and each.needs_file_order() for each in parts)


def _with_papers(loaded: LoadedDataset, names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in names if loaded.available[name].by_paper)


def _lacking(loaded: LoadedDataset, consumer: Consumer, leaks: bool) -> str:
    for name in consumer.inputs()[0]:
        if name != "similarities" and not loaded.visible([name], leaks):
            why = (
                "is not independent of the associations"
                if name in loaded.available
                else "is absent"
            )
            return f"{name} data, which {why}"
    return ""


@dataclass(frozen=True, eq=False)
class Shipment:
    """All that a worker needs of a dataset, in the dataset's own order or in that of `order`."""

    data: Data
    side: Mapping[str, Array]
    axes: Mapping[str, Axes]
    mentions: Mapping[str, Mentions]
    order: Order

    @classmethod
    def of(cls, loaded: LoadedDataset, granted: Sequence[Access]) -> "Shipment":
        """Its pairs and their papers, and the side data that something was granted."""
        data = loaded.data
        papers = {name: data.evidence[name] for name in ("pair", "pmid") if "pmid" in data.evidence}
        side = sorted({name for each in granted for name in (*each.side, *each.recipe_side)})
        return cls(
            replace(data, evidence=papers, notes=()),
            {name: loaded.side(name) for name in side},
            {name: loaded.axes(name) for name in side},
            {name: loaded.mentions(name) for each in granted for name in each.by_paper},
            Order.of(data, hashed=False),
        )

    def shown(self, access: Access) -> "Shipment":
        """This dataset in the order in which `access` sees it."""
        return self if access.file_order else self._hashed

    @cached_property
    def _hashed(self) -> "Shipment":
        order = Order.of(self.data)
        data, side, mentions = order.data(self.data), {}, {}
        for name, values in self.side.items():
            axes = self.axes[name]
            if axes[:1] and axes[0] and np.array_equal(values, self.data.names(axes[0])):
                side[name] = np.array(data.names(axes[0]))  # They may have new numbers.
            elif not name.startswith(LISTED):
                side[name] = order.array(values, axes)
        for name, each in self.mentions.items():
            places = order.back.indices(self.axes[name][0] or "mirna")
            mentions[name] = each._replace(entity=places[each.entity])
        return Shipment(data, side, self.axes, mentions, order)

    def fixed_parts(self, access: Access) -> FixedParts:
        """The parts of the recipe that are the same for every split, in the order of `access`."""
        if not (recipe := access.recipe):
            return {}
        shown, fixed = self.shown(access), {}
        for axis in AXES:
            for ingredient in recipe.side(axis).ingredients():
                similarity = ingredient.similarity
                uses_papers = side_names([similarity]) & set(access.by_paper)
                if similarity.is_supplied() and (recipe.leaks or not uses_papers):
                    # Its file may go by position. The model gets only the reordered result.
                    part = self._compute(ingredient, axis, access)
                    move = partial(shown.order.array, axes=(axis, axis))
                    part = Part(read_only(move(part.values)), read_only(move(part.defined)))
                    fixed[axis, ingredient.label] = part
                elif recipe.leaks or not (similarity.uses_pairs or uses_papers):
                    fixed[axis, ingredient.label] = shown._compute(ingredient, axis, access)
        if not recipe.leaks:
            side, derived = shown._recipe_side(access), shown._among(access.derived)
            refuse_leaking_parts(recipe, fixed, shown.data.known, side, derived)
        return fixed

    def _compute(self, ingredient: Ingredient, axis: Axis, access: Access) -> Part:
        data = self.data
        context = Context(data.mirnas, data.diseases, self._recipe_side(access))
        known = data.known if ingredient.similarity.uses_pairs else np.zeros(data.shape, dtype=bool)
        compute = partial(ingredient.compute, Training(context, known), axis)
        part = apart(compute) if outside_code(ingredient.similarity) else compute()
        return Part(read_only(part.values), read_only(part.defined))

    def _recipe_side(self, access: Access) -> dict[str, Array]:
        return self._among(name for name in access.recipe_side if name not in access.derived)

    def _among(self, names: Iterable[str]) -> dict[str, Array]:
        return {name: read_only(self.side[name]) for name in names if name in self.side}

    def context(self, access: Access, fixed: FixedParts, cut: Cut, debug: bool = False) -> Context:
        data = self.data
        side = self._among(name for name in access.side if name not in access.by_paper)
        groups = data.mirna_groups, data.disease_groups
        return Context(data.mirnas, data.diseases, side, access.recipe, fixed, groups, cut, debug)

    def literature(
        self, access: Access, known: Mask, papers: Papers, earlier: int = 0
    ) -> Literature:
        mentions = {name: self.mentions[name] for name in access.by_paper}
        if papers.training is None and not mentions:
            return Literature(None, {})
        return visible_literature(self.data.reports, mentions, known, papers, earlier)


def untested_cut(data: Data, whole_papers: bool) -> tuple[Cut, Papers]:
    """A fit that no test follows is a forecast, if it has the data's papers."""
    if whole_papers and len(data.pmids):
        return "latest", Papers(data.pmids)
    return "pairs", Papers()


def view_of(
    loaded: LoadedDataset,
    consumer: Consumer,
    recipe: Recipe,
    known: Mask,
    seed: int = 0,
    file_order: bool = False,
) -> Training:
    """What `consumer` is shown in this process when it is trained on `known`."""
    access = grant(loaded, [consumer], recipe)
    is_supplied = isinstance(consumer, Similarity) and consumer.is_supplied()
    access = replace(access, file_order=access.file_order or is_supplied or file_order)
    shipment = Shipment.of(loaded, [access])
    shown = shipment.shown(access)
    cut, papers = untested_cut(loaded.data, np.array_equal(known, loaded.data.known))
    context, known = (
        shown.context(access, shipment.fixed_parts(access), cut),
        shown.order.array(known),
    )
    literature = shown.literature(access, known, papers)
    return Training(context, known, seed, _literature=literature).shown_to(consumer)
