"""RWRMDA: a random walk with restart over miRNAs."""

from typing import Literal

from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.linear_algebra import non_negative, ratio, single
from mdbench_plugins.numerics.resolvent import factorise, solve
from mdbench_plugins.numerics.staged import TwoStageModel


class Rwrmda(TwoStageModel):
    """A random walk on the miRNA similarities that restarts at a disease's known miRNAs.

    With W the similarities scaled so that columns sum to 1, p <- (1 - r) W p + r p0 tends to
    r (I - (1 - r) W)^-1 p0.
    """

    name = "rwrmda"
    title = "RWRMDA"
    new_mirna = True
    deterministic = True
    search_space = {"restart": [0.9, 0.5, 0.2], "seeds": ["scaled", "binary"]}
    citation = """@article{chen2012rwrmda,
  author = {Chen, Xing and Liu, Ming-Xi and Yan, Gui-Ying},
  title = {{RWRMDA}: predicting novel human {microRNA}-disease associations},
  journal = {Molecular BioSystems}, volume = {8}, pages = {2792--2798}, year = {2012}
}"""

    restart: float = Field(0.9, gt=0, lt=1)
    """r, the chance of restarting at each step. The default is the PMFMDA paper's."""
    seeds: Literal["scaled", "binary"] = "scaled"
    """`scaled` makes p0 sum to 1, as the paper does, so diseases cannot be compared. `binary`
    leaves each seed at 1, which ranks the same within a disease and far better across them."""
    variant: Literal["standard", "reversed"] = "standard"
    """`reversed` reads `restart` as the chance of walking on, and uses binary seeds. It is for
    replicating the PMFMDA paper's figure."""

    @property
    def _restart(self) -> float:
        return 1 - self.restart if self.variant == "reversed" else self.restart

    def start(self, train: Training) -> State:
        similarity = non_negative(single(train.mirna_similarity))
        transitions = ratio(similarity, similarity.sum(axis=0))
        return factorise("walk", transitions, shift=1, scale=self._restart - 1)

    def resume(self, train: Training, state: State) -> Floats:
        visits = self._restart * solve("walk", state, train.known)
        if self.seeds == "binary" or self.variant == "reversed":
            return visits
        return ratio(visits, train.known.sum(axis=0))
