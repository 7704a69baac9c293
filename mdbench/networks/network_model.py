"""A model that trains a network. This file imports no PyTorch, so it can be listed without."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING

from pydantic import Field

from mdbench.core.fitted import Fitted
from mdbench.core.model import Model
from mdbench.core.training import Training

if TYPE_CHECKING:
    from mdbench.networks.network import Network

_PYTORCH_BYTES = 400_000_000


class NetworkModel(Model):
    """Define `network`. Seeding, the device, early stopping and the history are then seen to."""

    libraries = ("torch",)
    uses_gpu = True

    epochs: int = Field(200, ge=1)
    """How long to train, or the most that early stopping may choose."""
    learning_rate: float = Field(0.001, gt=0)
    """The optimiser's step."""
    weight_decay: float = Field(0.0, ge=0)
    """The optimiser's penalty on the weights."""
    early_stopping: bool = False
    """Find the epoch with the best validation AUC, then train that long on all training pairs."""
    patience: int = Field(100, ge=1)
    """Early stopping looks no further after so many epochs with no better validation AUC."""

    @abstractmethod
    def network(self, train: Training) -> Network:
        """A new, untrained network for this view, on the CPU."""

    def fit(self, train: Training) -> Fitted:
        from mdbench.networks.loop import Loop

        loop = Loop(self.network, self.learning_rate, self.weight_decay)
        if not self.early_stopping:
            return loop.fit(train, self.epochs)
        best, history = loop.search(train.validation(), self.epochs, self.patience)
        return Fitted(loop.fit(train, best).matrix, history=history)

    def memory(self, mirnas: int, diseases: int) -> int:
        nodes = mirnas + diseases
        return _PYTORCH_BYTES + 40 * nodes**2 + 200_000 * nodes
