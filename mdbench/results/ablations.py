"""The focus against its variants: other entries, grid points, and itself under other recipes."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mdbench.results.comparisons import ComparisonKey, holm, tests_against
from mdbench.results.from_manifest import Settings, changed_parameters, leak_free_recipes
from mdbench.results.measuring import Figures
from mdbench.results.uncertainty import Estimate, Inference

Row = dict[str, Any]
Outcomes = Mapping[ComparisonKey, Mapping[str, Figures]]
"""By comparison and model, with grid points and with those that have no figure."""


def ablations(outcomes: Outcomes, points: Sequence[str], manifest: Settings) -> Iterator[Row]:
    """`points` has the labels of all grid points."""
    focus = manifest.get("focus", "")
    for key, models in outcomes.items():
        if not (focus in models and (own := models[focus].estimate)):
            continue
        rows = [
            *_of_models(models, own, points, manifest),
            *_of_recipes(key, outcomes, own, manifest),
        ]
        entries = {
            model: each.estimate
            for model, each in models.items()
            if each.estimate and model not in points
        }
        shared = {"reference": focus, "reference_similarity": key.similarity}
        _adjust(rows, tests_against([focus], entries))
        for row in rows:
            yield key._asdict() | shared | row


def _of_models(
    models: Mapping[str, Figures], own: Estimate, points: Sequence[str], manifest: Settings
) -> Iterator[Row]:
    for model in (label for label in manifest["variants"] if label in models):
        change = changed_parameters(manifest, manifest["focus"], model)
        if model in points and not change:
            continue  # This point is the focus itself.
        row = {"model": model, "kind": "grid" if model in points else "entry"}
        yield row | {"change": json.dumps(change)} | _gap(models[model], own)


def _of_recipes(
    key: ComparisonKey, outcomes: Outcomes, own: Estimate, manifest: Settings
) -> Iterator[Row]:
    """Only the first leak-free recipe is a reference, so that each gap stands once."""
    focus, recipes = manifest["focus"], leak_free_recipes(manifest)
    if recipes[:1] != [key.similarity]:
        return
    for recipe in recipes[1:]:
        other = outcomes.get(key._replace(similarity=recipe), {}).get(focus)
        # A model that ignores similarities has the same figures under all recipes.
        if other and (not other.estimate or other.estimate.values != own.values):
            row = {"model": focus, "similarity": recipe, "kind": "recipe"}
            yield row | {"change": json.dumps({"similarity": recipe})} | _gap(other, own)


def _gap(variant: Figures, own: Estimate) -> Row:
    row = {"reference_mean": own.mean}
    if variant.estimate is None:
        absent = {"mean": math.nan, "difference": math.nan, **Inference()._asdict()}
        return row | absent | {"reason": f"{variant.status}: {variant.reason}"}
    gap = variant.estimate.minus(own)
    row |= {"mean": variant.estimate.mean, "difference": gap.difference}
    return row | gap.inference._asdict() | {"reason": gap.untested}


def _adjust(rows: Sequence[Row], tests: Sequence[Row]) -> None:
    """Set `p_holm`. A variant that is listed as a model keeps that of its test against the focus.

    Grid points and recipes are adjusted by Holm's method over all comparisons with the focus.
    """
    tested = {test["model"]: test["p_holm"] for test in tests}
    for row in rows:
        row["p_holm"] = tested.get(row["model"], math.nan)
    further = [row for row in rows if row["kind"] != "entry" and row["test"]]
    adjusted = holm(np.array([row["p"] for row in (*further, *tests)]))
    for row, p_holm in zip(further, adjusted, strict=False):
        row["p_holm"] = p_holm
