"""Deciding what a component is shown. Only here can anything be given the full matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdbench.core.arrays import Array, Mask, read_only
from mdbench.core.component import Consumer
from mdbench.core.dataset import Data
from mdbench.core.literature import Literature, Mentions, Papers, visible_literature
from mdbench.core.parts import AXES
from mdbench.core.recipe import Ingredient, Recipe
from mdbench.core.training import Context, FixedParts, Training, side_names
from mdbench.core.validation import Cut
from mdbench.errors import Skip
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.supplied import derived_side, refuse_leaking_parts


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


def grant(loaded: LoadedDataset, consumers: Sequence[Consumer], recipe: Recipe) -> Access:
    """What `consumers` get under `recipe`. Raises `Skip` if the dataset lacks what they need."""
    for consumer in consumers:
        if lacking := _lacking(loaded, consumer, leaks=False):
            raise Skip(f"{consumer.name} needs {lacking}")
    side = side_names(consumers)
    stands_in = side and not loaded.visible(side)
    absent = f"Runs with none of its side data: {', '.join(sorted(side))}." if stands_in else ""
    if not any("similarities" in (*each.inputs()[0], *each.inputs()[1]) for each in consumers):
        visible = tuple(loaded.visible(side))
        return Access(None, visible, note=absent, by_paper=_with_papers(loaded, visible))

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
    for_recipe = side_names(each.similarity for each in kept.ingredients())
    derived = derived_side(kept, loaded.available)
    visible = tuple(loaded.visible(side | for_recipe))
    return Access(
        kept,
        visible,
        (*loaded.visible(for_recipe, recipe.leaks), *derived),
        f"{absent} Runs on {remaining} alone: {left_out}.".strip() if left_out else absent,
        derived,
        _with_papers(loaded, visible),
    )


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
    """All that a worker needs of a dataset."""

    data: Data
    side: Mapping[str, Array]
    mentions: Mapping[str, Mentions]

    @classmethod
    def of(cls, loaded: LoadedDataset, granted: Sequence[Access]) -> "Shipment":
        """Its pairs and their papers, and the side data that something was granted."""
        data = loaded.data
        papers = {name: data.evidence[name] for name in ("pair", "pmid") if "pmid" in data.evidence}
        side = {name for each in granted for name in (*each.side, *each.recipe_side)}
        return cls(
            replace(data, evidence=papers, notes=()),
            {name: loaded.side(name) for name in sorted(side)},
            {name: loaded.mentions(name) for each in granted for name in each.by_paper},
        )

    def fixed_parts(self, access: Access) -> FixedParts:
        """Compute the parts of the recipe that are the same for every split."""
        if not (recipe := access.recipe):
            return {}
        data, fixed = self.data, {}
        side = {name: read_only(self.side[name]) for name in access.recipe_side}
        derived = {name: side.pop(name) for name in access.derived}
        context = Context(data.mirnas, data.diseases, side)
        everything = Training(context, data.known)
        nothing = Training(context, np.zeros(data.shape, dtype=bool))
        for axis in AXES:
            for ingredient in recipe.side(axis).ingredients():
                uses_pairs = ingredient.similarity.uses_pairs
                uses_papers = side_names([ingredient.similarity]) & set(access.by_paper)
                if recipe.leaks or not (uses_pairs or uses_papers):
                    part = ingredient.compute(everything if uses_pairs else nothing, axis)
                    fixed[axis, ingredient.label] = part
        if not recipe.leaks:
            refuse_leaking_parts(recipe, fixed, data.known, side, derived)
        return fixed

    def context(self, access: Access, fixed: FixedParts, cut: Cut, debug: bool = False) -> Context:
        data = self.data
        names = (name for name in access.side if name not in access.by_paper)
        side = {name: read_only(self.side[name]) for name in names}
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
    loaded: LoadedDataset, consumer: Consumer, recipe: Recipe, known: Mask, seed: int = 0
) -> Training:
    """What `consumer` is shown in this process when it is trained on `known`."""
    access = grant(loaded, [consumer], recipe)
    shipment = Shipment.of(loaded, [access])
    cut, papers = untested_cut(loaded.data, np.array_equal(known, loaded.data.known))
    context = shipment.context(access, shipment.fixed_parts(access), cut)
    literature = shipment.literature(access, known, papers)
    return Training(context, known, seed, _literature=literature).shown_to(consumer)
