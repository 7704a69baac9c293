"""Models: from a training view to a score for every pair."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

import numpy as np

from mdbench.core.arrays import Array, Floats
from mdbench.core.component import ENTRY_SERIALIZER, Consumer, entry_validator
from mdbench.core.training import Training
from mdbench.errors import MdbenchError

State = Mapping[str, Array]


class Model(Consumer):
    """A method that ranks miRNA-disease pairs."""

    kind = "model"
    needs: ClassVar[tuple[str, ...]] = ("similarities",)
    new_disease: ClassVar[bool] = False
    """Whether it can rank the miRNAs of a disease that has no training pair."""
    new_mirna: ClassVar[bool] = False
    """Whether it can rank the diseases of a miRNA that has no training pair."""
    leave_one_out: ClassVar[Literal["refit", "exact", "warm"]] = "refit"
    """What `start` and `resume` offer. "exact" is used only while similarities are fixed."""
    developed_on: ClassVar[tuple[str, ...]] = ()
    """Datasets on which its design or defaults were chosen. Its figures there are marked."""
    external: ClassVar[bool] = False
    """True if its scores were made elsewhere. Reports show it as not run by mdbench."""

    @abstractmethod
    def score(self, train: Training) -> Floats:
        """Fit, and return a miRNAs x diseases matrix in which higher means likelier."""

    def start(self, train: Training) -> State:
        """Fit without a whole block of pairs, and return what `resume` needs."""
        raise NotImplementedError

    def resume(self, train: Training, state: State) -> Floats:
        """Score as `score` would, given `state` from a view with a few pairs fewer."""
        raise NotImplementedError

    def memory(self, mirnas: int, diseases: int) -> int:
        """Roughly the most bytes that a fit allocates, beyond its view."""
        return 8 * (4 * mirnas * diseases + 2 * (mirnas**2 + diseases**2))


ModelEntry = Annotated[Model, entry_validator(Model), ENTRY_SERIALIZER]
"""A parameter that names a model, as an entry of a suite's `models` does."""


def checked_scores(scores: object, shape: tuple[int, int]) -> Floats:
    """What a model returned, if it is a finite matrix of the right shape."""
    matrix = np.asarray(scores)
    if matrix.dtype.kind not in "fiub":
        raise MdbenchError(f"The model returned {type(scores).__name__}, not a matrix of numbers.")
    if matrix.shape != shape:
        raise MdbenchError(
            f"The model returned shape {matrix.shape}, not {shape} (miRNAs x diseases)."
        )
    if not np.isfinite(matrix).all():
        raise MdbenchError("The model returned NaN or infinite scores.")
    return matrix if matrix.dtype in (np.float32, np.float64) else matrix.astype(np.float64)
