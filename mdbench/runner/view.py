"""Deciding what a component is shown. Only here can anything be given the full matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdbench.core.arrays import Array, Ints, Mask, read_only
from mdbench.core.component import Consumer
from mdbench.core.dataset import Data
from mdbench.core.recipe import Ingredient, Recipe
from mdbench.core.similarity import AXES, Axis, Part
from mdbench.core.training import Context, Training, compute_part, side_names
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


def ingredients_of(recipe: Recipe) -> list[Ingredient]:
    return [each for axis in AXES for each in recipe.side(axis).ingredients()]


def grant(loaded: LoadedDataset, consumers: Sequence[Consumer], recipe: Recipe) -> Access:
    """What `consumers` get under `recipe`. Raises `Skip` if the dataset lacks what they need."""
    for consumer in consumers:
        if lacking := _lacking(loaded, consumer, leaks=False):
            raise Skip(f"{consumer.name} needs {lacking}")
    side = side_names(consumers)
    if not any("similarities" in (*each.inputs()[0], *each.inputs()[1]) for each in consumers):
        return Access(None, tuple(loaded.visible(side)))

    def usable(ingredient: Ingredient) -> bool:
        return not _lacking(loaded, ingredient.similarity, recipe.leaks)

    kept = replace(
        recipe, mirna=recipe.mirna.keeping(usable), disease=recipe.disease.keeping(usable)
    )
    left_out = "; ".join(
        dict.fromkeys(
            f"'{each.label}' needs {_lacking(loaded, each.similarity, recipe.leaks)}"
            for each in ingredients_of(recipe)
            if not usable(each)
        )
    )
    if not (kept.mirna.parts and kept.disease.parts):
        raise Skip(f"similarity {left_out}")
    remaining = ", ".join(dict.fromkeys(each.label for each in ingredients_of(kept)))
    for_recipe = side_names(each.similarity for each in ingredients_of(kept))
    derived = derived_side(kept, loaded.available)
    return Access(
        kept,
        tuple(loaded.visible(side | for_recipe)),
        (*loaded.visible(for_recipe, recipe.leaks), *derived),
        left_out and f"Runs on {remaining} alone: {left_out}.",
        derived,
    )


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


def make_context(data: Data, side: Mapping[str, Array], access: Access) -> Context:
    """Compute the parts of the recipe that are the same for every split."""
    fixed: dict[tuple[Axis, str], Part] = {}
    if recipe := access.recipe:
        recipe_side = {name: read_only(side[name]) for name in access.recipe_side}
        derived = {name: recipe_side.pop(name) for name in access.derived}
        context = Context(data.mirnas, data.diseases, recipe_side)
        everything = Training(context, data.known)
        nothing = Training(context, np.zeros(data.shape, dtype=bool))
        for axis in AXES:
            for ingredient in recipe.side(axis).ingredients():
                uses_pairs = ingredient.similarity.uses_pairs
                if recipe.leaks or not uses_pairs:
                    part = compute_part(ingredient, everything if uses_pairs else nothing, axis)
                    fixed[axis, ingredient.label] = part
        if not recipe.leaks:
            refuse_leaking_parts(recipe, fixed, data.known, recipe_side, derived)
    independent = {name: read_only(side[name]) for name in access.side}
    groups = data.mirna_groups, data.disease_groups
    return Context(data.mirnas, data.diseases, independent, recipe, fixed, groups)


def view_of(
    loaded: LoadedDataset, consumer: Consumer, recipe: Recipe, known: Mask, seed: int = 0
) -> Training:
    """What `consumer` is shown in this process when it is trained on `known`."""
    access = grant(loaded, [consumer], recipe)
    side = {name: loaded.side(name) for name in (*access.side, *access.recipe_side)}
    return Training(make_context(loaded.data, side, access), known, seed).shown_to(consumer)


def first_papers(data: Data, known: Mask) -> Ints | None:
    """For each pair of `known`, the place of its first paper among those pairs' first papers."""
    if "pmid" not in data.evidence:
        return None
    dated = data.evidence["pmid"] > 0
    undated = np.iinfo(np.int64).max
    first = np.full(len(data.pairs), undated)
    np.minimum.at(first, data.evidence["pair"][dated], data.evidence["pmid"][dated])
    by_cell = np.zeros(data.shape, dtype=np.int64)
    by_cell[tuple(data.pairs.T)] = np.where(first < undated, first, 0)
    # Numbered without gaps, since a gap would count the papers that were held out.
    return np.unique(np.append(0, by_cell[known]), return_inverse=True)[1][1:]
