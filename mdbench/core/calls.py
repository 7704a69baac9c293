"""Yes-or-no calls: a pair is called positive if its score reaches a threshold."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.rivals import GROUPS, group_of

ThresholdRule = float | Literal["validation", "test"]
"""A stated probability, or the pairs on which the threshold with the best F1 is found."""


class Calls(NamedTuple):
    """The confusion matrix of one fit on one split."""

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    fp_by_group: Sequence[Sequence[int]] = ()
    """The false positives of each group of miRNAs, and of each group of diseases."""
    redrawn: Sequence[Sequence[int]] = ()
    """`tp` and `fp` at the thresholds that resamples of the validation pairs gave."""


def calls_at(threshold: float, scores: Floats, test: Ints, candidates: Mask) -> Calls:
    """`threshold` is taken in the precision of `scores`, so that 0.7 reaches 0.7 in any."""
    called = scores >= scores.dtype.type(threshold)
    tp = int(np.count_nonzero(called[test[:, 0], test[:, 1]]))
    wrong = (called & candidates).view(np.uint8)
    # A side is at most 20,000 long, and narrow integers add several times faster.
    by_entity = [wrong.sum(axis=axis, dtype=np.uint16) for axis in (1, 0)]
    by_group = [
        np.bincount(group_of(np.arange(len(counts))), counts, GROUPS).astype(int).tolist()
        for counts in by_entity
    ]
    fp = sum(by_group[0])
    tn = int(np.count_nonzero(candidates)) - fp
    return Calls(float(threshold), tp, fp, len(test) - tp, tn, by_group)


def best_f1(tp: Floats | Ints, fp: Floats | Ints) -> int:
    """Of falling thresholds, of which the last finds every positive, the first with the best F1."""
    return int(np.argmax(tp / np.maximum(tp + fp + tp[-1], 1)))
