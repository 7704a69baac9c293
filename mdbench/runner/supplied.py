"""Refusing the fixed parts of a leak-free recipe that can be shown to follow the pairs."""

from collections.abc import Mapping

from mdbench.core.arrays import Array, Mask
from mdbench.core.recipe import Recipe
from mdbench.core.similarity import AXES, Axis, Part
from mdbench.errors import InputError
from mdbench.runner.follows_pairs import baked_kernel


def refuse_leaking_parts(
    recipe: Recipe, fixed: Mapping[tuple[Axis, str], Part], known: Mask, side: Mapping[str, Array]
) -> None:
    """Raise `InputError` if one of `fixed` follows `known`. `side` is the recipe's side data."""
    for axis in AXES:
        profiles = known if axis == "mirna" else known.T
        for ingredient in recipe.side(axis).ingredients():
            part = fixed.get((axis, ingredient.label))
            if part and (cause := baked_kernel(part.values, part.defined, profiles)):
                files = "".join(f" ({file})" for file in ingredient.similarity.files())
                raise InputError(
                    f"The {axis} similarity '{ingredient.label}'{files} would leak held-out "
                    f"pairs: {cause}. Supply only what owes nothing to the associations or, to "
                    "reproduce a paper, use a recipe with `all-pairs: true`."
                )
