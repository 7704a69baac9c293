"""The learner: a ridge logistic regression, and one hidden layer for what it misses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdbench import Floats, Ints, Mask
from mdbench_plugins.models.mdstack.logistic import log_loss, ridge_regression, sigmoid

RIDGE = 1000.0
HIDDEN = 64
BATCH = 512
RATE = 0.01
FEWEST_STEPS = 100


class Examples(NamedTuple):
    features: Floats
    labels: Mask
    offsets: Floats
    """Added to the log odds in training only. They undo the sampling of negatives without the
    noise that weights would bring."""
    weights: Floats

    def among(self, rows: Ints) -> Examples:
        return Examples(
            self.features[rows], self.labels[rows], self.offsets[rows], self.weights[rows]
        )


@dataclass(frozen=True, eq=False)
class Network:
    """Maps rows of features to log odds."""

    mean: Floats
    scale: Floats
    direct: Floats
    """The regression's coefficients."""
    first: Floats
    """Features x hidden units."""
    bias: Floats
    second: Floats
    intercept: Floats

    def log_odds(self, features: Floats) -> Floats:
        return self.forward(_standardised(features, self.mean, self.scale))[0]

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The log odds, and the hidden layer."""
        hidden = inputs @ self.first
        hidden += self.bias
        np.maximum(hidden, 0, out=hidden)
        return hidden @ self.second + inputs @ self.direct + self.intercept, hidden

    @property
    def trained(self) -> tuple[Floats, ...]:
        """What gradient descent changes."""
        return self.first, self.bias, self.second, self.intercept

    def gradients(self, batch: Examples) -> tuple[float, tuple[Floats, ...]]:
        """The mean log loss, and its gradient in each of `trained`."""
        inputs, labels, offsets, weights = batch
        log_odds, hidden = self.forward(inputs)
        log_odds += offsets
        errors = (sigmoid(log_odds) - labels) * weights / len(labels)
        active = (hidden > 0) * errors[:, None]
        return log_loss(log_odds, labels, weights) / len(labels), (
            inputs.T @ active * self.second,
            active.sum(axis=0) * self.second,
            errors @ hidden,
            errors.sum(keepdims=True),
        )


def fit_network(
    examples: Examples, epochs: int, decay: float, rng: np.random.Generator
) -> tuple[Network, list[float]]:
    """The network and its loss in each epoch. Weight decay pulls it towards the regression."""
    features, labels = examples.features, examples.labels
    width = features.shape[1]
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    spread = (features - mean).std(axis=0)
    scale = (spread > 1e-4) / np.maximum(spread, 1e-4)  # A constant feature is ignored.
    inputs = np.ascontiguousarray(_standardised(features, mean, scale))
    offsets, weights = examples.offsets.astype(np.float32), examples.weights.astype(np.float32)
    direct, intercept = ridge_regression(inputs, labels, offsets, weights, RIDGE)
    first = rng.normal(0, 0.5 / np.sqrt(width), (width, HIDDEN))
    start = mean, scale, direct, first, np.zeros(HIDDEN), rng.normal(0, 0.05, HIDDEN), intercept
    network = Network(*(array.astype(np.float32) for array in start))
    return network, _descend(
        network, Examples(inputs, labels, offsets, weights), epochs, decay, rng
    )


def _descend(
    network: Network, examples: Examples, epochs: int, decay: float, rng: np.random.Generator
) -> list[float]:
    """AdamW, at a rate that rises and then falls to zero."""
    rows = len(examples.labels)
    per_epoch = -(-rows // BATCH)
    batches = [
        batch
        for _ in range(max(epochs, -(-FEWEST_STEPS // per_epoch)))
        for batch in np.array_split(rng.permutation(rows), per_epoch)
    ]
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in network.trained]
    losses = []
    for step, batch in enumerate(batches, start=1):
        done = step / len(batches)
        rate = RATE * min(done / 0.1, (1 - done) / 0.9)
        corrected = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        loss, gradients = network.gradients(examples.among(batch))
        losses.append(loss)
        for weight in (network.first, network.second):
            weight *= 1 - rate * decay
        for weight, gradient, (mean, square) in zip(
            network.trained, gradients, moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= corrected * mean / (np.sqrt(square) + 1e-8)
    return list(np.reshape(losses, (-1, per_epoch)).mean(axis=1))


def _standardised(features: Floats, mean: Floats, scale: Floats) -> Floats:
    inputs = features - mean
    inputs *= scale
    return np.asarray(np.clip(inputs, -8, 8, out=inputs))
