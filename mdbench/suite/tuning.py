"""A model whose parameters are chosen on validation folds of each training view."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import PrivateAttr

from mdbench.core.component import entry_of
from mdbench.core.fitted import Fitted
from mdbench.core.metric import Metric
from mdbench.core.model import Model
from mdbench.core.training import Training
from mdbench.host.calling import fit_model
from mdbench.suite.components import Point, varied
from mdbench.suite.problems import Mistake
from mdbench.suite.schema import Range, TuneSection

MAX_GRID = 1000


def points(grid: Mapping[str, Sequence[Any]]) -> list[Point]:
    if (size := math.prod(map(len, grid.values()))) > MAX_GRID:
        raise Mistake(f"A grid of {size:,} points is past the limit of {MAX_GRID:,}. Thin it.")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def first_names(point: Point) -> Point:
    """Parameters that are tied, as in "a,b", go by the first of their names."""
    return {key.split(",")[0].strip(): value for key, value in point.items()}


def point_label(label: str, point: Point) -> str:
    values = ", ".join(f"{name}={value}" for name, value in point.items())
    return f"{label}[{values}]" if point else label


def choices(search: TuneSection) -> dict[str, list[Any]]:
    """Each parameter's values, or the two ends of its range."""
    return {
        key: [values.low, values.high] if isinstance(values, Range) else values
        for key, values in search.over.items()
    }


def _of_model(attribute: str) -> Any:
    return property(lambda tuned: getattr(tuned.model, attribute))


class Tuned(Model):
    """Another model, at the point with the best mean figure on validation folds."""

    model: Model
    search: TuneSection
    metric: Metric
    variants: tuple[Model, ...]
    """The model with each value that a parameter may take, for the inputs and files they need."""
    _folder: Path = PrivateAttr(default_factory=Path.cwd)

    name = _of_model("name")
    citation = _of_model("citation")
    new_disease = _of_model("new_disease")
    new_mirna = _of_model("new_mirna")
    developed_on = _of_model("developed_on")
    external = _of_model("external")
    probabilities = _of_model("probabilities")
    deterministic = False  # The seed deals its inner folds.

    @classmethod
    def over(cls, model: Model, search: TuneSection, metric: Metric, folder: Path) -> Tuned:
        singles = [{key: value} for key, values in choices(search).items() for value in values]
        variants = tuple(varied(model, single, {"folder": folder}) for single in singles)
        plain = search.model_copy(update={"metric": None})
        tuned = cls(
            model=model,
            search=plain,
            metric=metric,
            variants=variants,
            label=model.label,
            reuse_fits=model.reuse_fits,
        )
        tuned._folder = folder
        return tuned

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        each = [model.inputs() for model in (self.model, *self.variants)]
        needs, wants = (dict.fromkeys(itertools.chain(*names)) for names in zip(*each, strict=True))
        return tuple(needs), tuple(wants)

    def parameters(self) -> dict[str, Any]:
        search = self.search.model_dump(mode="json") | {"metric": entry_of(self.metric)}
        return {**self.model.parameters(), "tune": search}

    def memory(self, mirnas: int, diseases: int) -> int:
        return max(model.memory(mirnas, diseases) for model in self.variants)

    def fit(self, train: Training) -> Fitted:
        model, point = settled(self, train)
        fitted = fit_model(model, train)
        fitted.about["tuned"] = point
        return fitted

    def at(self, point: Point) -> Model:
        return varied(self.model, point, {"folder": self._folder})

    def best_point(self, train: Training) -> Point:
        """The point of the search with the best mean validation figure. The first wins a tie."""
        count = self.search.folds
        folds = train.validation(count) if count > 1 else [train.validation()]

        def merit(point: Point) -> float:
            # A new model for each fold, since one fold's training pairs are another's answers.
            scores = (fit_model(self.at(point).model_copy(deep=True), each.train) for each in folds)
            ranks = (fold.ranks(each.matrix) for fold, each in zip(folds, scores, strict=True))
            return float(np.mean([self.metric.measure(each) for each in ranks]))

        if self.search.method == "grid":
            return max(points(choices(self.search)), key=merit)
        return _optuna(self.search, merit, train.seed)


def settled(model: Model, train: Training) -> tuple[Model, dict[str, Any]]:
    """The model to fit, and the parameters that tuning chose for it, if any."""
    if not isinstance(model, Tuned):
        return model, {}
    point = model.best_point(train)
    return model.at(point), dict(point)


def _optuna(search: TuneSection, merit: Callable[[Point], float], seed: int) -> Point:
    import optuna

    def suggest(trial: optuna.Trial, key: str, values: list[Any] | Range) -> Any:
        if not isinstance(values, Range):
            return values[trial.suggest_categorical(key, list(range(len(values))))]
        if isinstance(values.low, int) and isinstance(values.high, int):
            return trial.suggest_int(key, values.low, values.high, log=values.log)
        return trial.suggest_float(key, values.low, values.high, log=values.log)

    tried: list[Point] = []

    def objective(trial: optuna.Trial) -> float:
        tried.append({key: suggest(trial, key, values) for key, values in search.over.items()})
        return merit(tried[-1])

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=search.trials)
    return tried[study.best_trial.number]
