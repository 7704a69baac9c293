"""RWRMDA: a random walk with restart over miRNAs."""

from typing import Literal

import numpy as np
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
    variant: Literal["standard", "stationary"] = "standard"
    """`stationary` restarts at the last step and not at the seeds, as a circulating program does,
    so every disease gets the same ranking. It is for replicating the PMFMDA paper's figures."""

    def start(self, train: Training) -> State:
        similarity = non_negative(single(train.mirna_similarity))
        if self.variant == "stationary":
            # The leading eigenvector of the symmetrically normalised similarities.
            roots = np.sqrt(similarity.sum(axis=1, dtype=np.float64))
            return {"limit": roots / (np.linalg.norm(roots) or 1)}
        transitions = ratio(similarity, similarity.sum(axis=0))
        return factorise("walk", transitions, shift=1, scale=self.restart - 1)

    def resume(self, train: Training, state: State) -> Floats:
        if self.variant == "stationary":
            return np.outer(state["limit"], state["limit"] @ train.associations)
        visits = self.restart * solve("walk", state, train.known)
        return visits if self.seeds == "binary" else ratio(visits, train.known.sum(axis=0))
