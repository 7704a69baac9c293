"""Similarity recipes: the three that are built in, and those that a suite composes."""

from collections.abc import Mapping
from typing import Any

from mdbench.core.parts import AXES, Axis
from mdbench.core.recipe import Fusion, Ingredient, Recipe
from mdbench.errors import suggest
from mdbench.suite.components import Builder, Entry, take_label
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.schema import FusionSection, RecipeSection

BUILT_IN: dict[str, dict[str, Any]] = {
    "leak-free": {"mirna": ["functional", "gip"], "disease": ["semantic", "gip"]},
    "published": {
        "mirna": [{"name": "functional", "supplied": True}, "gip"],
        "disease": ["semantic", "gip"],
        "all-pairs": True,
    },
    "gip": {"mirna": "gip", "disease": "gip"},
}


def build_recipe(builder: Builder, entry: Entry | Recipe) -> Recipe:
    if isinstance(entry, Recipe):
        return entry
    if isinstance(entry, str):
        if entry in (declared := builder.declared.get("recipe", {})):
            return declared[entry]  # type: ignore[no-any-return]
        entry = {"name": entry}
    if isinstance(entry, Mapping) and entry.keys() <= {"name", "label"}:
        entry = _built_in(entry)
    elif isinstance(entry, Mapping) and entry.get("label", entry.get("name")) in tuple(BUILT_IN):
        raise Mistake("A built-in recipe cannot be redefined. Give yours another name.")
    section = validated(RecipeSection, entry, "a recipe")
    if not (label := section.label or section.name):
        raise Mistake("A recipe needs a `name`.")
    sides = []
    for axis in AXES:
        with at(axis):
            sides.append(_side(builder, getattr(section, axis), axis, section.all_pairs))
    return Recipe(label, sides[0], sides[1], section.all_pairs)


def _built_in(entry: Mapping[str, Any]) -> dict[str, Any]:
    name = str(entry.get("name"))
    if name.casefold() not in BUILT_IN:
        raise Mistake(
            f"There is no recipe '{name}'. {suggest(name, BUILT_IN)} "
            "A recipe of your own needs `mirna` and `disease`."
        )
    return {**entry, **BUILT_IN[name.casefold()], "name": name.casefold()}


def _side(builder: Builder, entry: Any, axis: Axis, leaks: bool) -> Fusion:
    part = _part(builder, entry, axis, leaks)
    fusion = part if isinstance(part, Fusion) else Fusion((part,))
    seen: dict[str, Ingredient] = {}
    for each in fusion.ingredients():
        if seen.setdefault(each.label, each) != each:
            raise Mistake(f"Two parts are called '{each.label}'. Give one another `label`.")
    return fusion


def _part(builder: Builder, entry: Any, axis: Axis, leaks: bool) -> Ingredient | Fusion:
    if isinstance(entry, list):
        return _fusion(builder, {"parts": entry}, axis, leaks)
    if isinstance(entry, Mapping) and "name" not in entry:
        return _fusion(builder, entry, axis, leaks)
    rest, label = take_label(entry)
    similarity = builder.build("similarity", rest)
    if axis not in similarity.axes:
        raise Mistake(f"Similarity '{similarity.name}' is not for the {axis} side. Move it.")
    if not leaks and similarity.is_supplied() and not similarity.vouched_by():
        raise Mistake(
            f"Similarity '{similarity.name}' is supplied, so mdbench cannot tell whether it was "
            "computed from the associations, as functional similarities and kernels are. If it "
            "was, it leaks held-out pairs. If it owes nothing to them, set `independent: true`. "
            "To reproduce a paper, give the recipe `all-pairs: true`."
        )
    return Ingredient(label or similarity.default_label, similarity)


def _fusion(builder: Builder, entry: Mapping[str, Any], axis: Axis, leaks: bool) -> Fusion:
    section = validated(FusionSection, entry, "a fusion")
    fusion = "weights" if section.weights and "fusion" not in entry else section.fusion
    if len(section.weights) != (len(section.parts) if fusion == "weights" else 0):
        raise Mistake("Give `fusion: weights` and one weight for each part, or neither.", "weights")
    parts = []
    for index, part in enumerate(section.parts):
        with at("parts", index):
            parts.append(_part(builder, part, axis, leaks))
    return Fusion(tuple(parts), fusion, tuple(section.weights))


def describe_fusion(fusion: Fusion) -> dict[str, Any]:
    """A fusion as a suite would write it, with every parameter and each part's origin."""
    parts = [
        describe_fusion(part) if isinstance(part, Fusion) else _describe_ingredient(part)
        for part in fusion.parts
    ]
    weights = {"weights": list(fusion.weights)} if fusion.weights else {}
    return {"fusion": fusion.fusion, "parts": parts, **weights}


def as_entry(described: Mapping[str, Any]) -> dict[str, Any]:
    """A recipe of a manifest, or a part of one, as a suite would declare it."""
    if "mirna" in described and described["name"] in BUILT_IN:
        return {"name": described["name"]}
    entry = {key: value for key, value in described.items() if key not in ("origin", "vouched-by")}
    if "all-pairs" in entry:
        return entry | {axis: as_entry(entry[axis]) for axis in AXES}
    return entry if "name" in entry else entry | {"parts": list(map(as_entry, entry["parts"]))}


def _describe_ingredient(ingredient: Ingredient) -> dict[str, Any]:
    similarity = ingredient.similarity
    entry = {"name": similarity.name, "label": ingredient.label, **similarity.parameters()}
    if similarity.is_supplied():
        return {**entry, "origin": "supplied", "vouched-by": similarity.vouched_by()}
    return {**entry, "origin": "pairs" if similarity.uses_pairs else "side"}
