"""The table that papers print: figures of the calls that a threshold on the scores makes."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator

from mdbench import Calls, Influence, Metric, Ranks, ThresholdRule

Figure = Literal["accuracy", "precision", "recall", "specificity", "f1", "mcc"]
_STEP = 1e-4


def _share(part: float, whole: float) -> float:
    """0 where it is undefined, as in scikit-learn."""
    return part / whole if whole else 0.0


def _mcc(tp: float, fp: float, fn: float, tn: float) -> float:
    return _share(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


FORMULAS: dict[Figure, Callable[[float, float, float, float], float]] = {
    "accuracy": lambda tp, fp, fn, tn: _share(tp + tn, tp + fp + fn + tn),
    "precision": lambda tp, fp, fn, tn: _share(tp, tp + fp),
    "recall": lambda tp, fp, fn, tn: _share(tp, tp + fn),
    "specificity": lambda tp, fp, fn, tn: _share(tn, tn + fp),
    "f1": lambda tp, fp, fn, tn: _share(2 * tp, 2 * tp + fp + fn),
    "mcc": _mcc,
}


class ConfusionFigures(Metric):
    """One figure of the confusion matrix or, as an entry of a suite, all six."""

    # One pair that rounding moves across the threshold moves these by a whole step.
    pin_tolerance = 0.005

    figure: Figure | None = None
    """Only this one. The default is all six, or F1 where there is room for one, as in tuning."""

    @property
    @abstractmethod
    def threshold_rule(self) -> ThresholdRule: ...

    def expanded_entries(self) -> dict[str, Metric]:
        if self.figure:
            return {}
        return {figure: self.model_copy(update={"figure": figure}) for figure in FORMULAS}

    def measure(self, ranks: Ranks) -> float:
        calls = ranks.calls_at(self.threshold_rule)
        return self._formula(calls.tp, calls.fp, calls.fn, calls.tn)

    def _formula(self, tp: float, fp: float, fn: float, tn: float) -> float:
        return FORMULAS[self.figure or "f1"](tp, fp, fn, tn)


def _checked(threshold: object) -> object:
    if threshold in ("auto", "validation"):
        return threshold
    if isinstance(threshold, bool) or not isinstance(threshold, int | float):
        raise ValueError(
            "write a probability, such as 0.5, `validation` or `auto`. The best threshold on the "
            "test labels is the metric `optimistic-classification`"
        )
    if not 0 <= threshold <= 1:
        raise ValueError("a stated threshold is a probability, from 0 to 1. Or write `validation`")
    return float(threshold)


class Classification(ConfusionFigures):
    """Accuracy, precision, recall, specificity, F1 and MCC, at a threshold on the scores."""

    name = "classification"
    title = "Classification"

    threshold: Annotated[float | Literal["auto", "validation"], BeforeValidator(_checked)] = "auto"
    """The least probability that is called positive, for models that declare `probabilities`. Or
    `validation`, for scores of any scale: the threshold with the best F1 on validation pairs, which
    takes one more fit. `auto` is 0.5 where a model declares them, and `validation` elsewhere."""

    @property
    def threshold_rule(self) -> ThresholdRule:
        return self.threshold

    @property
    def default_label(self) -> str:
        return f"{self.figure or 'f1'}-at-{self.threshold}"

    def influence(self, ranks: Ranks) -> Influence:
        calls, lists = ranks.calls_at(self.threshold), ranks.standings()
        by_tp, by_fp, by_fn, by_tn = self._derivatives(calls)
        positives, found = calls.tp + calls.fn, lists.held_out.above < calls.tp
        lift = calls.tp * by_tp + calls.fn * by_fn
        return Influence(
            lists,
            credit=self.measure(ranks) + positives * np.where(found, by_tp, by_fn) - lift,
            slope=np.full(positives, calls.fp * (by_fp - by_tn)),
            lift=lift,
            bounds=(-1 if self.figure == "mcc" else 0, 1),
            ahead=calls.fp_by_entity,
        )

    def _derivatives(self, calls: Calls) -> list[float]:
        """By each count. It is taken as 0 at a count of 0, where no pair has it."""
        counts = np.array([calls.tp, calls.fp, calls.fn, calls.tn], dtype=float)
        return [
            _share(
                self._formula(*(counts + step)) - self._formula(*(counts - step)), 2 * step.sum()
            )
            for step in np.diag(_STEP * counts)
        ]


class OptimisticClassification(ConfusionFigures):
    """The same six at the threshold with the best F1 on the test labels. It flatters a model."""

    name = "optimistic-classification"
    title = "Optimistic classification"

    @property
    def threshold_rule(self) -> ThresholdRule:
        return "test"

    @property
    def default_label(self) -> str:
        return f"optimistic-{self.figure or 'f1'}"
