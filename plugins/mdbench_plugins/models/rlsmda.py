"""RLSMDA: regularised least squares on each side."""

from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Floats, State, Training
from mdbench_plugins.numerics.linear_algebra import single
from mdbench_plugins.numerics.resolvent import factorise, solve
from mdbench_plugins.numerics.staged import TwoStageModel


class Rlsmda(TwoStageModel):
    """Kernel ridge regression over miRNAs and over diseases, averaged.

    F = w Hm A + (1 - w) A Hd', where H = S (S + eta I)^-1 and S is the similarity before its
    gaps are filled: filling them leaves S + eta I nearly singular.
    """

    name = "rlsmda"
    title = "RLSMDA"
    new_disease = True
    deterministic = True
    search_space = {"eta": [1, 10, 100], "mirna_weight": [0.9, 0.5, 0.1]}
    citation = """@article{chen2014rlsmda,
  author = {Chen, Xing and Yan, Gui-Ying},
  title = {Semi-supervised learning for potential human {microRNA}-disease associations inference},
  journal = {Scientific Reports}, volume = {4}, pages = {5501}, year = {2014}
}"""

    eta: float = Field(1.0, gt=0)
    """The ridge penalty."""
    mirna_weight: float = Field(0.9, ge=0, le=1)
    """w, the share of the miRNA side."""
    variant: Literal["standard", "no-inverse"] = "standard"
    """`no-inverse` takes H = 2 S S on the filled similarities, as a circulating program does.
    It is for replicating the PMFMDA paper's figure."""

    def start(self, train: Training) -> State:
        if self.variant == "no-inverse":
            return {
                "mirna": single(train.mirna_similarity),
                "disease": single(train.disease_similarity),
            }
        return {
            **factorise("mirna", train.similarities("mirna").primary, shift=self.eta, scale=1),
            **factorise("disease", train.similarities("disease").primary, shift=self.eta, scale=1),
        }

    def resume(self, train: Training, state: State) -> Floats:
        associations = single(train.known)
        by_mirna = self._regress("mirna", state, associations)
        by_disease = self._regress("disease", state, associations.T).T
        return self.mirna_weight * by_mirna + (1 - self.mirna_weight) * by_disease

    def _regress(self, side: str, state: State, profiles: Floats) -> Floats:
        if self.variant == "no-inverse":
            similarity: Floats = state[side]
            return np.asarray(2 * (similarity @ (similarity @ profiles)))
        # S (S + eta I)^-1 = I - eta (S + eta I)^-1
        return profiles - self.eta * solve(side, state, profiles)
