"""What cross-validation protocols share."""

import numpy as np
from pydantic import Field

from mdbench import Data, Ints, Mask, Skip, Split
from mdbench_plugins.protocols.negatives import NegativeSampling


class CrossValidation(NegativeSampling):
    """A protocol with folds and repeats."""

    folds: int = Field(5, ge=2)
    """How many folds. Each is held out once."""
    repeats: int = Field(1, ge=1, le=1000)
    """How many times the folds are drawn. More repeats leave the earlier ones unchanged."""

    def dealt(self, what: str) -> str:
        """For the methods text."""
        repeats = f", {self.repeats} times over" if self.repeats > 1 else ""
        return f"{what} were dealt at random into {self.folds} folds{repeats}"

    def cut(self, items: Ints, what: str, rng: np.random.Generator) -> list[Ints]:
        """`items`, shuffled and cut into folds."""
        if len(items) < self.folds:
            raise Skip(f"{self.folds} folds need {self.folds} {what}, and there are {len(items)}")
        return np.array_split(rng.permutation(items), self.folds)


def fold_name(repeat: int, fold: int) -> str:
    return f"repeat-{repeat + 1}-fold-{fold + 1}"


def holding_out(
    name: str, data: Data, held: Ints, unknown: Mask, one_at_a_time: bool = False
) -> Split:
    """The split that tests on the rows `held` of the known pairs, and trains on the rest."""
    train = np.delete(data.pairs, held, axis=0)
    return Split(name, train, data.pairs[held], unknown, one_at_a_time)
