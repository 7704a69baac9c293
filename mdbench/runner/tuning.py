"""Choosing parameters on inner folds. It is handed the training view and nothing else."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mdbench.core.arrays import Ints, Mask, derive_seed
from mdbench.core.model import Model, checked_scores
from mdbench.core.training import Training
from mdbench.errors import Skip
from mdbench.runner.ranking import rank_pairs
from mdbench.runner.worker import restart_clock
from mdbench.suite.contenders import Point, Tuning, points
from mdbench.suite.schema import Range, TuneSection


def tune(model: Model, tuning: Tuning, train: Training, held_out: tuple[bool, bool]) -> Point:
    """The point with the best mean figure over the inner folds. The first wins a tie."""
    folds = [
        (train.without(hidden), test, candidates)
        for hidden, test, candidates in _inner_folds(train, tuning.search.folds, held_out)
        if len(test) and candidates.any()
    ]
    if not folds:
        raise Skip("there are too few training pairs to tune on")

    def merit(point: Point) -> float:
        trial, figures = tuning.apply(model, point), []
        for view, test, candidates in folds:
            scores = checked_scores(trial.score(view.shown_to(trial)), train.shape)
            restart_clock()
            ranks = rank_pairs(scores, test, candidates, view.known, len(train.pairs))
            figures.append(tuning.metric.measure(ranks))
        return float(np.mean(figures))

    if tuning.search.method == "grid":
        return max(points(tuning.listed()), key=merit)
    return _optuna(tuning.search, merit, train.seed)


def _inner_folds(
    train: Training, folds: int, held_out: tuple[bool, bool]
) -> Iterator[tuple[Ints, Ints, Mask]]:
    """Hidden pairs, those of them that are tested, and candidates, cut as the outer split was."""
    rng = np.random.default_rng(derive_seed(train.seed, "inner folds"))
    pairs = train.pairs
    if not any(held_out):
        for test in np.array_split(rng.permutation(pairs), folds):
            yield test, test, train.negatives
        return
    studied = [np.asarray(train.known.any(axis=axis)) for axis in (1, 0)]
    fold_of = [rng.permutation(size) % folds for size in train.shape]
    for fold in range(folds):
        rows, columns = (
            side & (assigned == fold) if whole else side
            for side, assigned, whole in zip(studied, fold_of, held_out, strict=True)
        )
        in_rows, in_columns = rows[pairs[:, 0]], columns[pairs[:, 1]]
        hidden = (in_rows & held_out[0]) | (in_columns & held_out[1])
        yield pairs[hidden], pairs[in_rows & in_columns], train.negatives & np.outer(rows, columns)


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
