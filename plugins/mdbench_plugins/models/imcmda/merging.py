"""The fast solver: extrapolated sweeps, on fewer columns once most have fallen together."""

import numpy as np

from mdbench import Floats, State
from mdbench_plugins.models.imcmda.updates import Problem, from_logs
from mdbench_plugins.numerics.momentum import advance

SWEEPS_BEFORE_MERGING = 200
"""Columns fall together, then part, then settle. Merging any sooner leaves too low a rank."""
_LEAST_COLUMNS = 24
_PARALLEL = 0.9
_LEAST_SINGULAR_VALUE = 0.005


def advance_with_merging(problem: Problem, logs: Floats, sweeps: int) -> State:
    """A state about as far along as `sweeps` plain sweeps would be."""
    logs = advance(problem.sweep, logs, SWEEPS_BEFORE_MERGING)
    remaining = sweeps - SWEEPS_BEFORE_MERGING
    least = max(_LEAST_COLUMNS, 3 * _effective_rank(problem.state(logs)))
    merged = _merge_parallel(logs, least)
    if merged.shape[1] < logs.shape[1]:
        state = problem.state(advance(problem.sweep, merged, remaining))
        # Columns can part again. If most did, there may have been too few of them.
        if _effective_rank(state) <= 2 / 3 * merged.shape[1]:
            return state
    return problem.state(advance(problem.sweep, logs, remaining))


def _merge_parallel(logs: Floats, least: int) -> Floats:
    """Keep `least` or more columns, the most different, scaled up to stand for the others.

    For columns that are exactly parallel, this changes neither the scores nor the penalty. The
    sweeps that follow make up the difference for the others.
    """
    columns = from_logs(logs).astype(np.float64)
    products = columns.T @ columns
    energy = products.diagonal()
    cosines = products / np.sqrt(np.outer(energy, energy))
    np.fill_diagonal(cosines, np.inf)
    kept = [int(energy.argmax())]
    closest = cosines[kept[0]]
    while len(kept) < min(least, len(energy)) or closest.min() < _PARALLEL:
        kept.append(int(closest.argmin()))
        closest = np.maximum(closest, cosines[kept[-1]])
    merged_energy = np.bincount(cosines[kept].argmax(axis=0), weights=energy)
    return np.ascontiguousarray(
        logs[:, kept] + np.log(merged_energy / energy[kept]) / 2, dtype=np.float32
    )


def _effective_rank(state: State) -> int:
    left, right = (np.linalg.qr(state[key]).R for key in ("mirna_factors", "disease_factors"))
    return int(np.linalg.matrix_rank(left @ right.T, rtol=_LEAST_SINGULAR_VALUE))
