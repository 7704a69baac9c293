"""Logistic models: of pairs by degrees, a kernel regression on top, and a ridge regression."""

import numpy as np

from mdbench import Floats, Mask

_PSEUDO_PAIRS = 0.2
_SWEEPS = 15
_MOST_NEWTON_STEPS = 30


def sigmoid(log_odds: Floats) -> Floats:
    """Through tanh, which cannot overflow and which NumPy vectorises in float32."""
    chances = np.tanh(log_odds * 0.5)
    chances += 1
    chances *= 0.5
    return np.asarray(chances)


def log_sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds))))


def popularity(known: Mask) -> tuple[Floats, Floats]:
    """Log odds for each row and each column, whose sums predict the degrees (a Rasch model)."""
    # Entities of equal degree have equal odds, so the fit is over distinct degrees.
    row_degrees, row_of, rows = np.unique(
        known.sum(axis=1), return_inverse=True, return_counts=True
    )
    column_degrees, column_of, columns = np.unique(
        known.sum(axis=0), return_inverse=True, return_counts=True
    )
    row_degrees, column_degrees = row_degrees + _PSEUDO_PAIRS, column_degrees + _PSEUDO_PAIRS
    scale = np.sqrt(row_degrees @ rows)
    row_odds, column_odds = row_degrees / scale, column_degrees / scale
    for _ in range(_SWEEPS):
        row_odds = row_degrees / (column_odds / (1 + np.outer(row_odds, column_odds)) @ columns)
        column_odds = column_degrees / (row_odds / (1 + np.outer(column_odds, row_odds)) @ rows)
    # Only the product is determined, and the split must not drift from view to view.
    balance = np.sqrt((column_odds @ columns) / (row_odds @ rows))
    return (
        np.log(row_odds * balance, dtype=np.float32)[row_of],
        np.log(column_odds / balance, dtype=np.float32)[column_of],
    )


def kernel_regression(
    links: Floats, row_odds: Floats, column_odds: Floats, kernel: Floats, steps: int = 6
) -> Floats:
    """For each column, what the other rows add to a row's prior: the sum of the two log odds.

    It is a logistic regression with a Gaussian-process prior, whose mode has
    weights = links - sigmoid(prior + kernel @ weights). A few damped steps with momentum come close
    enough, need no inverse, and stay bounded for any kernel.
    """
    prior = row_odds[:, None] + column_odds
    # Columns of equal odds are damped alike, so each is worked out once.
    odds, odds_of = np.unique(column_odds, return_inverse=True)
    chances = sigmoid(row_odds[:, None] + odds)
    spread = np.sqrt(chances * (1 - chances))
    curvature = spread * (np.abs(kernel) @ spread)  # Gershgorin's bound on it.
    damping = (0.5 / (1 + curvature)).take(odds_of, axis=1)
    move = damping * (links - chances.take(odds_of, axis=1))
    weights = move.copy()
    for _ in range(steps - 1):
        move *= 0.5
        move += damping * (links - sigmoid(prior + kernel @ weights) - weights)
        weights += move
    return np.asarray(kernel @ weights - np.diag(kernel)[:, None] * weights)


def log_loss(log_odds: Floats, labels: Mask, weights: Floats) -> float:
    return -float(weights @ log_sigmoid(np.where(labels, log_odds, -log_odds)))


def ridge_regression(
    inputs: Floats, labels: Mask, offsets: Floats, weights: Floats, ridge: float
) -> tuple[Floats, Floats]:
    """The coefficients and intercept that minimise log loss + ridge / 2 * |coefficients|^2."""
    design = np.column_stack([inputs, np.ones(len(inputs), dtype=inputs.dtype)])
    penalty = np.append(np.full(inputs.shape[1], ridge), 1e-3)

    def objective(coefficients: Floats) -> float:
        log_odds = design @ coefficients.astype(design.dtype) + offsets
        return log_loss(log_odds, labels, weights) + float(penalty @ coefficients**2) / 2

    coefficients = np.zeros(design.shape[1])
    coefficients[-1] = np.log((labels.sum() + 1) / (np.exp(offsets[~labels]).sum() + 1))
    for _ in range(_MOST_NEWTON_STEPS):
        chances = sigmoid(design @ coefficients.astype(design.dtype) + offsets)
        gradient = (weights * (chances - labels)) @ design + penalty * coefficients
        scaled = design * np.sqrt(weights * chances * (1 - chances))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalty), gradient)
        before = objective(coefficients)
        while objective(coefficients - step) > before:  # A full step can overshoot.
            step /= 2
        coefficients -= step
        if gradient @ step < 1e-3 * before:
            break
    return coefficients[:-1], coefficients[-1:]
