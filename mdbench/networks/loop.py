"""The training loop that every network shares."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch

from mdbench.core.arrays import Floats
from mdbench.core.fitted import Fitted
from mdbench.core.seeding import seeded
from mdbench.core.training import Training, Validation
from mdbench.errors import MdbenchError
from mdbench.networks.network import Network

History = list[dict[str, float]]


@dataclass(frozen=True)
class Loop:
    build: Callable[[Training], Network]
    learning_rate: float
    weight_decay: float

    def fit(self, train: Training, epochs: int) -> Fitted:
        with self._started(train) as network:
            history = list(self._epochs(network, epochs))
            return Fitted(_scores(network), history=history)

    def search(self, validation: Validation, epochs: int, patience: int) -> tuple[int, History]:
        """The epoch with the best validation AUC, and the history of the fit that found it."""
        history: History = []
        best, best_auc, next_check = 1, -math.inf, 1
        with self._started(validation.train) as network:
            for epoch, row in enumerate(self._epochs(network, epochs), start=1):
                history.append(row)
                if epoch < min(next_check, epochs):
                    continue
                # Some networks are at their best after a few epochs, and others after thousands.
                next_check = epoch + max(1, min(epoch, patience) // 10)
                row["validation_auc"] = validation.auc(_scores(network))
                if row["validation_auc"] > best_auc:
                    best, best_auc = epoch, row["validation_auc"]
                elif epoch - best >= patience:
                    break
        history[best - 1]["chosen"] = 1
        return best, history

    @contextmanager
    def _started(self, train: Training) -> Iterator[Network]:
        with seeded(train.seed):
            network = self.build(train).to(train.device)
            with _repeatable_gpu() if train.device == "cuda" else _without_denormals():
                yield network

    def _epochs(self, network: Network, epochs: int) -> Iterator[dict[str, float]]:
        optimiser = network.optimiser(self.learning_rate, self.weight_decay)
        losses: list[float] = []
        for epoch in range(1, epochs + 1):
            network.train()
            losses.append(network.epoch(optimiser, epoch))
            if not math.isfinite(losses[-1]):
                raise MdbenchError(
                    f"The loss is {losses[-1]} at epoch {epoch}. Try a lower `learning_rate`."
                )
            yield {"epoch": epoch, "loss": losses[-1]}
            if network.has_converged(losses):
                return


def _scores(network: Network) -> Floats:
    network.eval()
    with torch.no_grad():
        return np.array(network.scores().numpy(force=True))


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Decayed weights and saturated sigmoids reach numbers that a processor is very slow on."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def _repeatable_gpu() -> Iterator[None]:
    """A GPU adds in any order unless told not to, and training would magnify the difference."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True, warn_only=not before)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before)
