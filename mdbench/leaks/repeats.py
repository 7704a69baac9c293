"""Tests of exact agreement. They find a measure even if it makes only some of a matrix's cells."""

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask

_MOST_CELLS = 8000
_FEWEST_VALUES = 12


class Cells:
    """A sample of a matrix's cells, other than zeros, which may be gaps."""

    def __init__(self, matrix: Floats) -> None:
        rows, columns = np.nonzero(np.triu(matrix, 1))
        chosen = np.random.default_rng(0).permutation(len(rows))[:_MOST_CELLS]
        self._rows, self._columns = rows[chosen], columns[chosen]
        values = matrix[self._rows, self._columns]
        self._levels = np.unique(values.astype(np.float32), return_inverse=True)[1]
        self._scale = 10.0 ** _decimals(values)
        self._rounded = np.rint(values * self._scale)
        self._by_value = np.argsort(self._rounded, kind="stable")
        self._next_value = _next_run(self._rounded[self._by_value])

    def equal(self, measure: Floats) -> bool:
        """Whether cells equal a multiple of `measure` far more often than they nearly do.

        A measure may fill a matrix's gaps, or be averaged with one that is 0 in places.
        """
        order = self._by_value
        values, measured = self._rounded[order], measure[self._rows, self._columns][order]
        for weight in {1, 1 / 2, _commonest_ratio(values / self._scale, measured)}:
            expected = np.rint(weight * measured * self._scale)
            hits, near_misses = values == expected, np.abs(values - expected) == 2
            # A value such as 1/2 turns up in any ratio of counts. It then also matches the measure
            # of unrelated cells, so those are the control.
            by_next = values == expected[self._next_value]
            if hits.sum() > near_misses.sum() and _far_more_often(values, hits, by_next):
                return True
        return False

    def repeat_with(self, measure: Floats) -> bool:
        """Whether cells that tie in `measure` tie far more often than those that nearly do."""
        measured = measure[self._rows, self._columns]
        order = np.argsort(measured, kind="stable")
        measured, levels = measured[order], self._levels[order]
        rows, columns = self._rows[order], self._columns[order]

        def ties(others: Ints) -> Mask:
            # Two cells of one row tie whenever their columns are alike, which is no evidence.
            apart = (rows != rows[others]) & (rows != columns[others])
            apart &= (columns != rows[others]) & (columns != columns[others])
            return np.asarray(apart & (levels == levels[others]))

        following, beyond = np.roll(np.arange(len(order)), -1), _next_run(measured)
        compared = (measured == measured[following]) & (measured != measured[beyond])
        return _far_more_often(levels, compared & ties(following), compared & ties(beyond))


def _decimals(values: Floats) -> int:
    """The decimals that `values` were rounded to. Four are enough to compare by."""
    rounded = (each for each in (2, 3) if np.allclose(values, values.round(each), 0, 1e-7))
    return next(rounded, 4)


def _next_run(ordered: Floats) -> Ints:
    """For each item of a sorted array, the index of an item in the next run of equal values."""
    starts = np.flatnonzero(np.diff(ordered, prepend=np.nan))
    lengths = np.diff(starts, append=len(ordered))
    return np.asarray((np.arange(len(ordered)) + np.repeat(lengths, lengths)) % len(ordered))


def _commonest_ratio(values: Floats, measured: Floats) -> float:
    usable = (values > 0) & (measured > 0)
    ratios = np.sort(values[usable] / measured[usable])
    if len(ratios) < _FEWEST_VALUES:
        return 1.0
    span = max(len(ratios) // 10, _FEWEST_VALUES // 2)
    start = np.argmin(ratios[span:] / ratios[:-span])
    return float(ratios[start + span // 2])


def _far_more_often(levels: Floats | Ints, hits: Mask, control_hits: Mask) -> bool:
    """Whether `hits` are far commoner than `control_hits`, which show what chance gives.

    They are compared for each distinct value of the matrix, and the values are then counted.
    Otherwise one common value, such as 0.5, that agrees by chance would decide the test.
    """
    either = hits | control_hits
    level = np.unique(levels[either], return_inverse=True)[1]
    found, control = np.bincount(level, hits[either]), np.bincount(level, control_hits[either])
    wins, losses = np.count_nonzero(found > 3 * control), np.count_nonzero(control > 3 * found)
    clear_wins = np.count_nonzero(found > 5 * control + 10)
    return bool(wins + clear_wins >= _FEWEST_VALUES + 4 * losses)
