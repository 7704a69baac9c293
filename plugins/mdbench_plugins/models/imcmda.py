"""IMCMDA: inductive matrix completion."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.matrices import NEGLIGIBLE, inner, non_negative, single, sparse
from mdbench_plugins.numerics.momentum import advance
from mdbench_plugins.numerics.staged import FactorModel

_TINY = 1e-30
_LEAST_LOG = float(np.log(NEGLIGIBLE))
# Columns fall together, then part, then settle. Merging any sooner leaves too low a rank.
_SWEEPS_BEFORE_MERGING = 200
_LEAST_COLUMNS = 24
_PARALLEL = 0.9
_LEAST_SINGULAR_VALUE = 0.005


class Imcmda(FactorModel):
    """Completes the associations from the similarities, taken as features.

    Minimises |A - Sm H W' Sd'|^2 + l1 |H|^2 + l2 |W|^2 over non-negative H and W by
    multiplicative updates. The defaults are those of the authors' program.
    """

    name = "imcmda"
    new_disease = True
    new_mirna = True
    citation = """@article{chen2018imcmda,
  author = {Chen, Xing and Wang, Lei and Qu, Jia and Guan, Na-Na and Li, Jian-Qiang},
  title = {Predicting {miRNA}-disease association based on inductive matrix completion},
  journal = {Bioinformatics}, volume = {34}, number = {24}, pages = {4256--4265}, year = {2018}
}"""

    rank: int = Field(100, ge=1)
    """Columns of H and W."""
    lambda_1: float = Field(1.0, ge=0)
    """l1, on the size of H."""
    lambda_2: float = Field(1.0, ge=0)
    """l2, on the size of W."""
    sweeps: int = Field(999, ge=1)
    """Updates of H and W."""
    solver: Literal["fast", "exact"] = "fast"
    """`exact` runs every sweep. `fast` extrapolates and merges near-parallel columns, if there
    are more than 200 sweeps."""
    warm_sweeps: int = Field(30, ge=1)
    """Sweeps for each pair in leave-one-out."""

    def factorise(self, train: Training, earlier: State | None) -> State:
        problem = _Problem(train, self.lambda_1, self.lambda_2)
        fast = self.solver == "fast"
        if earlier:
            logs = advance(problem.sweep, earlier["logs"], self.warm_sweeps, extrapolate=fast)
            return problem.state(logs)
        logs = np.log(train.rng().random((sum(train.shape), self.rank)) + _TINY).astype(np.float32)
        if not fast or self.sweeps <= _SWEEPS_BEFORE_MERGING:
            return problem.state(advance(problem.sweep, logs, self.sweeps, extrapolate=False))
        logs = advance(problem.sweep, logs, _SWEEPS_BEFORE_MERGING)
        remaining = self.sweeps - _SWEEPS_BEFORE_MERGING
        least = max(_LEAST_COLUMNS, 3 * _effective_rank(problem.state(logs)))
        merged = _merge_parallel(logs, least)
        if merged.shape[1] < self.rank:
            state = problem.state(advance(problem.sweep, merged, remaining))
            # Columns can part again. If most did, there may have been too few of them.
            if _effective_rank(state) <= 2 / 3 * merged.shape[1]:
                return state
        return problem.state(advance(problem.sweep, logs, remaining))

    def memory(self, mirnas: int, diseases: int) -> int:
        return super().memory(mirnas, diseases) + 48 * (mirnas + diseases) * self.rank


class _Problem:
    """One training set's products, and the updates on `logs`: log H stacked on log W.

    Logarithms turn the slow geometric drift of multiplicative updates into straight lines, which
    can be extrapolated, and let float32 remember how far a vanishing entry has sunk.
    """

    def __init__(self, train: Training, lambda_1: float, lambda_2: float) -> None:
        self.lambda_1, self.lambda_2 = lambda_1, lambda_2
        self.mirnas, self.pairs = train.shape[0], len(train.pairs)
        self.mirna_features = non_negative(single(train.mirna_similarity))
        self.disease_features = non_negative(single(train.disease_similarity))
        self.mirna_gram = self.mirna_features.T @ self.mirna_features
        self.disease_gram = self.disease_features.T @ self.disease_features
        linked = sparse(train.known.T, np.float32) @ self.mirna_features
        self.target = linked.T @ self.disease_features

    def sweep(self, logs: Floats) -> tuple[Floats, float]:
        """With C = Sm' A Sd and G = S'S, in this order:

        H <- H .* (C W) ./ (Gm H (W' Gd W) + l1 H)
        W <- W .* (C'H) ./ (Gd W (H' Gm H) + l2 W)
        """
        logs = logs.copy()
        log_h, log_w = logs[: self.mirnas], logs[self.mirnas :]
        h, w = _values(log_h), _values(log_w)
        gram_w = self.disease_gram @ w
        pull = self.target @ w
        push = (h.T @ self.mirna_gram).T @ (w.T @ gram_w) + self.lambda_1 * h
        objective = self.pairs + inner(h, push - 2 * pull) + self.lambda_2 * inner(w, w)
        log_h += np.log((pull + _TINY) / (push + _TINY))
        h = _values(log_h)
        push = gram_w @ _quadratic_form(self.mirna_gram, h) + self.lambda_2 * w
        log_w += np.log((self.target.T @ h + _TINY) / (push + _TINY))
        return logs, objective

    def state(self, logs: Floats) -> State:
        return {
            "logs": logs,
            "mirna_factors": self.mirna_features @ _values(logs[: self.mirnas]),
            "disease_factors": self.disease_features @ _values(logs[self.mirnas :]),
        }


def _quadratic_form(symmetric: Floats, x: Floats) -> Floats:
    """x' S x, from one triangle of S, which is half the work."""
    from scipy.linalg.blas import strmm

    triangle = strmm(1.0, symmetric.T, x.T, side=1) @ x
    return np.asarray(triangle + triangle.T - (x.T * symmetric.diagonal()) @ x)


def _values(logs: Floats) -> Floats:
    return np.exp(np.maximum(logs, _LEAST_LOG))


def _merge_parallel(logs: Floats, least: int) -> Floats:
    """Keep `least` or more columns, the most different, scaled up to stand for the others.

    For columns that are exactly parallel, this changes neither the scores nor the penalty. The
    sweeps that follow make up the difference for the others.
    """
    columns = _values(logs).astype(np.float64)
    products = columns.T @ columns
    energy = products.diagonal()
    cosines = products / np.sqrt(np.outer(energy, energy))
    np.fill_diagonal(cosines, np.inf)
    kept = [int(energy.argmax())]
    closest = cosines[kept[0]]
    while len(kept) < min(least, len(energy)) or closest.min() < _PARALLEL:
        kept.append(int(closest.argmin()))
        closest = np.maximum(closest, cosines[kept[-1]])
    merged_energy = np.bincount(cosines[kept].argmax(axis=0), energy)
    return np.ascontiguousarray(
        logs[:, kept] + np.log(merged_energy / energy[kept]) / 2, dtype=np.float32
    )


def _effective_rank(state: State) -> int:
    left, right = (np.linalg.qr(state[key]).R for key in ("mirna_factors", "disease_factors"))
    return int(np.linalg.matrix_rank(left @ right.T, rtol=_LEAST_SINGULAR_VALUE))
