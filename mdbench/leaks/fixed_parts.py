"""Refusing the fixed parts of a leak-free recipe that can be shown to follow the pairs."""

from collections.abc import Mapping

from mdbench.core.arrays import Array, Floats, Mask, is_sparse
from mdbench.core.parts import AXES, Axis, Part
from mdbench.core.recipe import Recipe
from mdbench.errors import Leak
from mdbench.leaks.follows_pairs import follows_pairs


def refuse_leaking_parts(
    recipe: Recipe,
    fixed: Mapping[tuple[Axis, str], Part],
    known: Mask,
    side: Mapping[str, Array],
    derived: Mapping[str, Array],
) -> None:
    """Raise `Leak` if one of `fixed` follows `known`. `side` is the recipe's side data."""
    for axis, profiles in zip(AXES, (known, known.T), strict=True):
        of_partners = [part.values for (own, _), part in fixed.items() if own != axis]
        of_partners = of_partners or list(squares(side, profiles.shape[1]).values())
        for ingredient in recipe.side(axis).ingredients():
            if not (part := fixed.get((axis, ingredient.label))):
                continue
            cause = follows_pairs(
                part.values, profiles, of_partners, squares(derived, len(profiles))
            )
            if cause:
                files = "".join(f" ({file})" for file in ingredient.similarity.files())
                raise Leak(
                    f"The {axis} similarity '{ingredient.label}'{files} would leak held-out "
                    f"pairs: {cause}. Supply only what owes nothing to the associations or, to "
                    "reproduce a paper, use a recipe with `all-pairs: true`."
                )


def squares(side: Mapping[str, Array], size: int) -> dict[str, Floats]:
    """The side data that could be a similarity of `size` entities."""
    return {
        name: values
        for name, values in side.items()
        if values.shape == (size, size) and values.dtype.kind == "f" and not is_sparse(values)
    }
