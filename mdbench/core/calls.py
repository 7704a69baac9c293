"""Yes-or-no calls: a pair is called positive if its score reaches a threshold."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask, sums_of

ThresholdRule = float | Literal["auto", "validation", "test"]
"""A stated probability, or the pairs on which the threshold with the best F1 is found.

"auto" is `USUAL` for a model that gives probabilities, and "validation" for any other.
"""
USUAL = 0.5


class Calls(NamedTuple):
    """The confusion matrix of one fit on one split."""

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    fp_by_entity: Sequence[Sequence[int]] = ()
    """The false positives of each miRNA, and of each disease."""
    validated: bool = False
    """Whether validation pairs chose the threshold, which then depends on the seed."""


def calls_at(threshold: float, scores: Floats, test: Ints, candidates: Mask) -> Calls:
    """`threshold` is taken in the precision of `scores`, so that 0.7 reaches 0.7 in any."""
    called = scores >= scores.dtype.type(threshold)
    tp = int(np.count_nonzero(called[test[:, 0], test[:, 1]]))
    wrong = called & candidates
    fp = int(np.count_nonzero(wrong))
    tn = int(np.count_nonzero(candidates)) - fp
    by_entity = [sums_of(wrong, axis).tolist() for axis in (1, 0)]
    return Calls(float(threshold), tp, fp, len(test) - tp, tn, by_entity)


def best_f1(tp: Floats | Ints, fp: Floats | Ints) -> int:
    """Of falling thresholds, of which the last finds every positive, the first with the best F1."""
    return int(np.argmax(tp / np.maximum(tp + fp + tp[-1], 1)))
