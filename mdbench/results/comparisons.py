"""Models against each other: paired tests on one dataset, and ranks across datasets."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdbench.core.arrays import Floats, Ints
from mdbench.results.friedman import rank_test
from mdbench.results.uncertainty import Estimate


class ComparisonKey(NamedTuple):
    """The conditions under which models compare."""

    dataset: str
    similarity: str
    protocol: str
    metric: str


Estimates = Mapping[ComparisonKey, Mapping[str, Estimate]]


def paired_tests(
    compared: Estimates, eligible: Estimates, references: Mapping[str, Sequence[str]]
) -> Iterator[dict[str, Any]]:
    """Every model against the best, the floors and the focus. `references` has their labels.

    The best is taken from among the `eligible`.
    """
    for key, models in compared.items():
        families = {}
        if leaders := eligible.get(key):
            best = max(leaders, key=lambda model: models[model].mean)
            families["best"] = _family(models, best, holm_after_selection)
        families |= {name: tests_against(labels, models) for name, labels in references.items()}
        tests = [
            {**key._asdict(), "against": against, **row}
            for against, rows in families.items()
            for row in rows
        ]
        for test, is_quoted in zip(tests, quoted(tests), strict=True):
            yield test | {"quoted": is_quoted}


def quoted(tests: Sequence[Mapping[str, Any]]) -> list[bool]:
    """True at one test of each gap: that against the focus, or else a floor, or else the best."""
    precedence = {"focus": 0, "best": 2}
    chosen: dict[object, int] = {}
    for index in sorted(range(len(tests)), key=lambda at: precedence.get(tests[at]["against"], 1)):
        test = tests[index]
        key = ComparisonKey(*(test[label] for label in ComparisonKey._fields))
        chosen.setdefault((key, frozenset((test["model"], test["reference"]))), index)
    places = set(chosen.values())
    return [index in places for index in range(len(tests))]


def tests_against(labels: Sequence[str], models: Mapping[str, Estimate]) -> list[dict[str, Any]]:
    """Every model against the first of `labels` that took part, if any did."""
    reference = next((label for label in labels if label in models), None)
    return [] if reference is None else _family(models, reference, holm)


def _family(
    models: Mapping[str, Estimate], reference: str, adjust: Callable[[Floats], Floats]
) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for model, estimate in models.items():
        if model != reference and not (gap := estimate.minus(models[reference])).untested:
            row = {"model": model, "reference": reference, "difference": gap.difference}
            rows.append(row | gap.inference._asdict())
    adjusted = adjust(np.array([row["p"] for row in rows]))
    return [row | {"p_holm": p_holm} for row, p_holm in zip(rows, adjusted, strict=True)]


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment of tests against a reference that was fixed beforehand."""
    return _step_down(p_values, np.arange(len(p_values), 0, -1))


def holm_after_selection(p_values: Floats) -> Floats:
    """The same against the best, which could have been any model.

    Each step allows for every pair among the models that are not yet beaten.
    """
    unbeaten = range(len(p_values) + 1, 1, -1)
    return _step_down(p_values, np.array([math.comb(models, 2) for models in unbeaten]))


def _step_down(p_values: Floats, factors: Ints) -> Floats:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * factors)
    return np.minimum(adjusted, 1)


def ranks_across_datasets(compared: Estimates) -> Iterator[dict[str, Any]]:
    """Demšar's comparison, of the models that have a figure on every dataset."""
    by_setting: dict[ComparisonKey, list[dict[str, float]]] = {}
    for key, models in compared.items():
        if len(models) > 1:
            means = {model: estimate.mean for model, estimate in models.items()}
            by_setting.setdefault(key._replace(dataset=""), []).append(means)
    for setting, figures in by_setting.items():
        if len(figures) < 2:
            continue
        places = pd.DataFrame(figures).dropna(axis="columns").rank(axis="columns", ascending=False)
        if len(places.columns) < 2:
            continue
        shared = setting._asdict() | rank_test(places.to_numpy())._asdict()
        for model, mean_rank in places.mean().items():
            yield {**shared, "datasets": len(places), "model": model, "mean_rank": mean_rank}
