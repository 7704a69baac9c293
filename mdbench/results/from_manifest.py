"""What the tables take from the manifest's account of recipes, floors and grids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mdbench.core.nouns import Nouns, plural, shared_nouns
from mdbench.core.text import joined
from mdbench.suite.read import FLOOR, PAPER_FLOOR

Settings = Mapping[str, Any]


def floors_of(manifest: Settings) -> dict[str, list[str]]:
    """The labels that each floor has among the models, by its name."""
    floors = (FLOOR, PAPER_FLOOR)
    models = manifest.get("resolved", {}).get("models") or {name: {"name": name} for name in floors}
    return {
        floor: [label for label, entry in models.items() if entry.get("name") == floor]
        for floor in floors
    }


def described(manifest: Settings, kind: str, label: str) -> Settings:
    """How a component described itself. Before format 4 none did, and this is empty."""
    description: Settings = manifest.get("descriptions", {}).get(kind, {}).get(label, {})
    return description


def nouns_of(manifest: Settings, dataset: str | None = None) -> Nouns:
    """Those of one dataset or, without one, those for text about all of them."""
    data = manifest.get("data", {})
    chosen = data.values() if dataset is None else [data.get(dataset, {})]
    return shared_nouns(Nouns(*each.get("entities", ())) for each in chosen)


def coverage_sentences(manifest: Settings) -> Iterator[str]:
    """How many entities the `features` and `links` of each dataset say anything of."""
    for label, data in manifest.get("data", {}).items():
        nouns = nouns_of(manifest, label)
        clauses = [
            f"{name} covers {count:,} of {data[f'{axis}s']:,} {plural(nouns.of(axis))}"
            for name, by_side in data.get("covered", {}).items()
            for axis, count in by_side.items()
        ]
        if clauses:
            yield f"Of the side data supplied for {label}, {joined(clauses)}."


def leak_free_recipes(manifest: Settings) -> list[str]:
    recipes = manifest["resolved"]["similarities"]
    return [label for label, recipe in recipes.items() if not recipe["all-pairs"]]


def changed_parameters(manifest: Settings, model: str, variant: str) -> dict[str, Any]:
    """What `variant` has where it differs from `model`. Both are labels."""
    models = manifest["resolved"]["models"]
    return dict(_changes(models[model], models[variant]))


def _changes(before: Settings, after: Settings) -> Iterator[tuple[str, Any]]:
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            yield from ((f"{name}.{inner}", value) for inner, value in _changes(old, new))
        elif old != new:
            yield name, new


def parts_of(recipe: Settings) -> Iterator[Settings]:
    """The similarities of a recipe of the manifest, however deeply they are fused."""
    waiting = [recipe[side] for side in ("mirna", "disease") if side in recipe]
    while waiting:
        part = waiting.pop(0)
        if "name" in part:
            yield part
        else:
            waiting += part["parts"]


def is_supplied(part: Settings) -> bool:
    if "origin" in part:
        return bool(part["origin"] == "supplied")
    return bool(part["name"] == "matrix")  # A manifest of format 1.


def supplied_recipes(manifest: Settings) -> set[str]:
    recipes = manifest.get("resolved", {}).get("similarities", {})
    return {label for label, recipe in recipes.items() if any(map(is_supplied, parts_of(recipe)))}


def varying(points: Sequence[Settings]) -> list[list[str]]:
    """The parameters that differ between the points of a grid. Tied ones share a list."""
    tied: list[tuple[list[Any], list[str]]] = []
    for name in dict.fromkeys(name for point in points for name in point):
        values = [point.get(name) for point in points]
        # Compared as values, since the suite's 1 may have become a parameter's 1.0.
        if same := next((names for others, names in tied if others == values), None):
            same.append(name)
        elif any(value != values[0] for value in values):
            tied.append((values, [name]))
    return [names for _, names in tied]


def whole_points(points: Mapping[str, Settings], manifest: Settings) -> dict[str, Settings]:
    """The points of one grid, by model, with the parameters that are tied to those they name."""
    models = manifest.get("resolved", {}).get("models", {})
    entries = {model: models.get(model, {}) for model in points}
    named = {name.replace("-", "_") for point in points.values() for name in point}
    unnamed = [
        name
        for names in varying(list(entries.values()))
        for name in names
        if len(names) > 1 and name.replace("-", "_") not in named
    ]
    return {
        model: {**point, **{name: entries[model].get(name) for name in unnamed}}
        for model, point in points.items()
    }
