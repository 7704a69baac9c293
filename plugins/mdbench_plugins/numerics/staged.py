"""The two ways in which a model here supports leave-one-out."""

from abc import abstractmethod
from typing import ClassVar, Literal

from mdbench import Fitted, Floats, Model, State, Training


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
    def factorise(self, train: Training, earlier: State | None) -> State:
        """Return `mirna_factors`, `disease_factors` and whatever else a later fit begins from.

        An `objective`, with its value at the start and after each step, becomes the history.
        """

    def fit(self, train: Training) -> Fitted:
        state = self.factorise(train, None)
        factors = {"mirna": state["mirna_factors"], "disease": state["disease_factors"]}
        values = state.get("objective", ())
        history = [{"step": step, "objective": value} for step, value in enumerate(values)]
        return Fitted(_product(state), factors, history)

    def start(self, train: Training) -> State:
        return self.factorise(train, None)

    def resume(self, train: Training, state: State) -> Floats:
        return _product(self.factorise(train, state))


def _product(state: State) -> Floats:
    scores: Floats = state["mirna_factors"] @ state["disease_factors"].T
    return scores
