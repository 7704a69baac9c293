"""What the loop trains, and the pairs that it learns from."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from mdbench.core.arrays import Ints
from mdbench.core.training import Training
from mdbench.networks.layers import constant


class Samples(nn.Module):
    """Known pairs, by default all, and as many unknown ones, drawn without replacement."""

    def __init__(self, train: Training, positives: Ints | None = None) -> None:
        super().__init__()
        positives = train.pairs if positives is None else positives
        unknown = np.flatnonzero(train.negatives)
        rng = np.random.default_rng(int(torch.randint(2**62, ())))
        drawn = rng.choice(unknown, min(len(positives), len(unknown)), replace=False)
        self.pairs = np.vstack([positives, np.column_stack(np.divmod(drawn, train.shape[1]))])
        self.mirnas, self.diseases = constant(self.pairs[:, 0]), constant(self.pairs[:, 1])
        self.labels = constant(np.arange(len(self.pairs)) < len(positives))

    def of(self, matrix: Tensor) -> Tensor:
        """Their entries in a miRNAs x diseases matrix."""
        return matrix.flatten().index_select(0, self.mirnas * matrix.shape[1] + self.diseases)

    def cross_entropy(self, logits: Tensor) -> Tensor:
        """The mean loss of one logit for each."""
        return nn.functional.binary_cross_entropy_with_logits(logits, self.labels)


class Network(nn.Module):
    """Define `forward`, which takes nothing and returns a logit for every miRNA and disease.

    Keep fixed inputs as `constant(array)`, so that they follow the network to its device.
    """

    def __init__(self, train: Training) -> None:
        super().__init__()
        self.view = train
        self.known = constant(train.known)

    def loss(self) -> Tensor:
        """Cross-entropy on the training pairs and as many unknown ones, new at each step."""
        samples = Samples(self.view).to(self.known.device)
        return samples.cross_entropy(samples.of(self()))

    def scores(self) -> Tensor:
        """What is ranked: probabilities, in float64 so that the best do not tie at 1."""
        logits: Tensor = self()
        return logits.double().sigmoid()

    def optimiser(self, learning_rate: float, weight_decay: float) -> torch.optim.Optimizer:
        return torch.optim.Adam(
            self.parameters(), learning_rate, weight_decay=weight_decay, fused=True
        )

    def epoch(self, optimiser: torch.optim.Optimizer, number: int) -> float:
        """Take one step on the whole graph, and return its loss. `number` counts from 1."""
        optimiser.zero_grad()
        loss = self.loss()
        torch.autograd.backward(loss)
        optimiser.step()
        return loss.item()

    def has_converged(self, losses: Sequence[float]) -> bool:
        """Whether a rule of the method's own ends training after these epochs."""
        return False
