"""The learner: a logistic regression with one hidden layer beside it."""

from dataclasses import dataclass

import numpy as np

from mdbench import Floats, Mask
from mdbench_plugins.models.mdstack.logistic import sigmoid

HIDDEN = 64
BATCH = 512
RATE = 0.01
DECAY = 1.0
FEWEST_STEPS = 100


@dataclass(frozen=True, eq=False)
class Network:
    """Maps rows of features to log odds."""

    mean: Floats
    scale: Floats
    first: Floats
    """Features x hidden units."""
    bias: Floats
    second: Floats
    direct: Floats
    intercept: Floats

    def log_odds(self, features: Floats) -> Floats:
        return self.forward(self.standardised(features))[0]

    def standardised(self, features: Floats) -> Floats:
        return np.clip((features - self.mean) * self.scale, -8, 8)

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The log odds, and the hidden layer."""
        hidden = inputs @ self.first
        hidden += self.bias
        np.maximum(hidden, 0, out=hidden)
        return hidden @ self.second + inputs @ self.direct + self.intercept, hidden

    @property
    def weights(self) -> tuple[Floats, ...]:
        return self.first, self.bias, self.second, self.direct, self.intercept

    def gradients(self, inputs: Floats, labels: Mask, offsets: Floats) -> tuple[Floats, ...]:
        """The gradient of the mean log loss in each of `weights`."""
        log_odds, hidden = self.forward(inputs)
        errors = (sigmoid(log_odds + offsets) - labels) / len(labels)
        active = (hidden > 0) * errors[:, None]
        return (
            inputs.T @ active * self.second,
            active.sum(axis=0) * self.second,
            errors @ hidden,
            errors @ inputs,
            errors.sum(keepdims=True),
        )


def fit_network(
    features: Floats, labels: Mask, offsets: Floats, epochs: int, rng: np.random.Generator
) -> Network:
    """Minimise the log loss by AdamW, at a rate that rises and then falls to zero.

    `offsets` are added to the log odds in training only. They undo the sampling of negatives
    without the noise that weights would bring.
    """
    rows, width = features.shape
    spread = features.std(axis=0, dtype=np.float64)
    prior = np.log((labels.sum() + 1) / (np.exp(offsets[~labels]).sum() + 1))
    start = (
        features.mean(axis=0, dtype=np.float64),
        (spread > 1e-4) / np.maximum(spread, 1e-4),  # A constant feature is ignored.
        rng.normal(0, 0.5 / np.sqrt(width), (width, HIDDEN)),
        np.zeros(HIDDEN),
        rng.normal(0, 0.05, HIDDEN),
        np.zeros(width),
        np.array([prior]),
    )
    network = Network(*(array.astype(np.float32) for array in start))
    inputs = np.ascontiguousarray(network.standardised(features))
    offsets = offsets.astype(np.float32)
    per_epoch = -(-rows // BATCH)
    batches = [
        batch
        for _ in range(max(epochs, -(-FEWEST_STEPS // per_epoch)))
        for batch in np.array_split(rng.permutation(rows), per_epoch)
    ]
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in network.weights]
    for step, batch in enumerate(batches, start=1):
        done = step / len(batches)
        rate = RATE * min(done / 0.1, (1 - done) / 0.9)
        corrected = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        gradients = network.gradients(inputs[batch], labels[batch], offsets[batch])
        for weight in (network.first, network.second, network.direct):
            weight *= 1 - rate * DECAY
        for weight, gradient, (mean, square) in zip(
            network.weights, gradients, moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= corrected * mean / (np.sqrt(square) + 1e-8)
    return network
