"""The sentences on similarities."""

from collections.abc import Iterator, Mapping
from typing import Any

from mdbench.core.parts import AXES
from mdbench.core.text import joined
from mdbench.report.methods.citations import Piece, cited, listed
from mdbench.report.printed_settings import Entry
from mdbench.results.from_manifest import described, is_supplied, parts_of
from mdbench.results.results import Results


def recipe_sentences(results: Results) -> Iterator[list[Piece]]:
    models = results.manifest.get("descriptions", {}).get("models", {}).values()
    if models and not any("similarities" in each["needs"] + each["wants"] for each in models):
        return
    recipes = results.manifest.get("resolved", {}).get("similarities", {})
    known = results.manifest.get("components", {}).get("similarity", {})
    # A recipe that ran only to measure what leaks add has no row.
    for label in (label for label in results.table["similarity"].unique() if label in recipes):
        recipe = recipes[label]
        own = described(results.manifest, "similarities", label)
        mirnas, diseases = (_fusion(recipe[side], own.get(side, {}), known) for side in AXES)
        opening = f"In the recipe {label}, miRNAs "
        if mirnas == diseases:
            yield [opening, "and diseases were each compared by ", *mirnas, "."]
        else:
            yield [opening, "were compared by ", *mirnas, ", and diseases by ", *diseases, "."]
        origins: dict[str, dict[str, None]] = {}
        for side in AXES:
            for part in parts_of({side: recipe[side]}):
                name = _name(part, own.get(side, {}))
                origins.setdefault(_origin(part, recipe), {})[name] = None
        clauses = [f"{joined(list(names))} {origin}" for origin, names in origins.items()]
        yield [f"There, {'; '.join(clauses)}."]


def _fusion(fusion: Entry, descriptions: Entry, known: Mapping[str, Any]) -> list[Piece]:
    parts: list[list[Piece]] = [
        cited(_name(part, descriptions), known.get(part["name"], {}))
        if "name" in part
        else _fusion(part, descriptions, known)
        for part in fusion["parts"]
    ]
    first, *rest = parts
    if not rest:
        return first
    if fusion["fusion"] == "fill":
        fillers = [piece for part in rest for piece in (*part, ", then by ")]
        return [*first, " (with gaps filled by ", *fillers[:-1], ")"]
    weights = ":".join(f"{weight:g}" for weight in fusion.get("weights") or ())
    return [f"the {weights} weighted mean of " if weights else "the mean of ", *listed(parts)]


def _name(part: Entry, descriptions: Entry) -> str:
    phrase = descriptions.get(part["label"], {}).get("phrase")
    return str(phrase or f"the similarity {part['label']}")


def _origin(part: Entry, recipe: Entry) -> str:
    """Where a similarity came from, as a predicate that suits one subject or several."""
    if is_supplied(part):
        voucher = part.get("vouched-by")
        if voucher == "the user" or (part.get("independent") and not voucher):
            voucher = "the suite's author"
        if voucher:
            return f"came ready-made, independent of the associations on the word of {voucher}"
        return "came ready-made, with nobody's word for independence of the associations"
    pairs = "the training pairs of each split"
    if recipe["all-pairs"]:
        pairs = "all pairs, held-out ones included"
    if "origin" not in part:  # A manifest of format 1 does not say which parts use pairs.
        return f"could draw on {pairs}"
    return f"came from {pairs}" if part["origin"] == "pairs" else "came from side data alone"
