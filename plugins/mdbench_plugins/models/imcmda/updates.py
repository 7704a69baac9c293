"""IMCMDA's multiplicative updates."""

import numpy as np

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.linear_algebra import NEGLIGIBLE, inner, non_negative, single, sparse

TINY = 1e-30
_LEAST_LOG = float(np.log(NEGLIGIBLE))


class Problem:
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
        h, w = from_logs(log_h), from_logs(log_w)
        gram_w = self.disease_gram @ w
        pull = self.target @ w
        # Gm is symmetric, so (H' Gm)' is Gm H.
        push = (h.T @ self.mirna_gram).T @ (w.T @ gram_w) + self.lambda_1 * h
        objective = self.pairs + inner(h, push - 2 * pull) + self.lambda_2 * inner(w, w)
        log_h += np.log((pull + TINY) / (push + TINY))
        h = from_logs(log_h)
        push = gram_w @ _quadratic_form(self.mirna_gram, h) + self.lambda_2 * w
        log_w += np.log((self.target.T @ h + TINY) / (push + TINY))
        return logs, objective

    def state(self, logs: Floats) -> State:
        return {
            "logs": logs,
            "mirna_factors": self.mirna_features @ from_logs(logs[: self.mirnas]),
            "disease_factors": self.disease_features @ from_logs(logs[self.mirnas :]),
        }


def _quadratic_form(symmetric: Floats, x: Floats) -> Floats:
    """x' S x, from one triangle of S, which is half the work."""
    from scipy.linalg.blas import strmm

    triangle = strmm(1.0, symmetric.T, x.T, side=1) @ x  # type: ignore[arg-type]
    return np.asarray(triangle + triangle.T - (x.T * symmetric.diagonal()) @ x)


def from_logs(logs: Floats) -> Floats:
    return np.exp(np.maximum(logs, _LEAST_LOG))
