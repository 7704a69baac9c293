"""Models against each other: paired tests on one dataset, and ranks across datasets."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdbench.results.uncertainty import Estimate, holm


class Contest(NamedTuple):
    """The conditions under which models compare."""

    dataset: str
    similarity: str
    protocol: str
    metric: str


Contests = Mapping[Contest, Mapping[str, Estimate]]


def paired_tests(contests: Contests, floors: Collection[str]) -> Iterator[dict[str, Any]]:
    """Every model against the best, and against the first of `floors` that took part."""
    for contest, models in contests.items():
        references = {
            "best": max(models, key=lambda model: models[model].mean),
            "degree": next((floor for floor in floors if floor in models), None),
        }
        for against, reference in references.items():
            if reference is not None:
                for row in _family(models, reference):
                    yield {**contest._asdict(), "against": against, **row}


def _family(models: Mapping[str, Estimate], reference: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for model, estimate in models.items():
        difference = estimate.minus(models[reference])
        low, high, p, test = difference.inference()
        if model != reference and test:
            rows.append(
                {"model": model, "reference": reference, "difference": difference.mean}
                | {"ci_low": low, "ci_high": high, "p": p, "test": test}
            )
    adjusted = holm(np.array([row["p"] for row in rows]))
    return [row | {"p_holm": p_holm} for row, p_holm in zip(rows, adjusted, strict=True)]


def ranks_across_datasets(contests: Contests) -> Iterator[dict[str, Any]]:
    """Demšar's comparison, of the models that have a figure on every dataset."""
    from scipy.special import chdtrc

    by_setting: dict[tuple[str, ...], list[dict[str, float]]] = {}
    for contest, models in contests.items():
        if len(models) > 1:
            means = {model: estimate.mean for model, estimate in models.items()}
            by_setting.setdefault(contest[1:], []).append(means)
    for setting, figures in by_setting.items():
        if len(figures) < 2:
            continue
        places = pd.DataFrame(figures).dropna(axis="columns").rank(axis="columns", ascending=False)
        datasets, count = places.shape
        if count < 2:
            continue
        # Friedman's statistic, in the form that allows for ties.
        centred = places.to_numpy() - (count + 1) / 2
        spread = (centred**2).sum()
        friedman = (count - 1) * (centred.sum(axis=0) ** 2).sum() / spread if spread else 0.0
        shared = {
            **dict(zip(Contest._fields[1:], setting, strict=True)),
            "datasets": datasets,
            "critical_difference": critical_difference(count, datasets),
            "friedman_p": float(chdtrc(count - 1, friedman)),
        }
        for model, mean_rank in places.mean().items():
            yield {**shared, "model": model, "mean_rank": mean_rank}


def critical_difference(models: int, datasets: int) -> float:
    """The gap in mean rank that Nemenyi's test finds significant at 5%."""
    from scipy.special import ndtr

    # The distribution of the range of normal variables. scipy.stats has it, but is slow to import.
    lowest = np.linspace(-8, 8, 161)
    ranges = np.linspace(2, 9, 701)
    density = np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi)
    others_within = (ndtr(lowest + ranges[:, None]) - ndtr(lowest)) ** (models - 1)
    chance = models * np.trapezoid(density * others_within, lowest)
    return float(np.interp(0.95, chance, ranges)) * math.sqrt(models * (models + 1) / 12 / datasets)
