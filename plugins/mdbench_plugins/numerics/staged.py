"""The two ways in which a model here supports leave-one-out."""

from abc import abstractmethod
from typing import ClassVar, Literal

from mdbench import Floats, Model, State, Training


class TwoStageModel(Model):
    """`start` reads only the similarities, and `resume` applies the result to the pairs.

    While similarities are fixed, one `start` therefore serves every held-out pair exactly.
    """

    leave_one_out = "exact"

    def score(self, train: Training) -> Floats:
        return self.resume(train, self.start(train))


class FactorModel(Model):
    """Scores are products of factors, and a refit can begin from an earlier fit's factors."""

    leave_one_out: ClassVar[Literal["refit", "exact", "warm"]] = "warm"

    @abstractmethod
    def fit(self, train: Training, earlier: State | None) -> State:
        """Return `mirna_factors`, `disease_factors` and whatever else a later fit begins from."""

    def score(self, train: Training) -> Floats:
        return _product(self.fit(train, None))

    def start(self, train: Training) -> State:
        return self.fit(train, None)

    def resume(self, train: Training, state: State) -> Floats:
        return _product(self.fit(train, state))


def _product(state: State) -> Floats:
    scores: Floats = state["mirna_factors"] @ state["disease_factors"].T
    return scores
