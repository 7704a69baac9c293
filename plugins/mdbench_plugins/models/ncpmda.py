"""NCPMDA: network consistency projection."""

from typing import Literal

import numpy as np

from mdbench import Floats, Mask, State, Training
from mdbench_plugins.numerics.linear_algebra import ratio, sparse
from mdbench_plugins.numerics.staged import TwoStageModel

_EPSILON = 1e-30


class Ncpmda(TwoStageModel):
    """Projects each side's similarities onto the other side's association profile.

    F[i,j] = ((Sm A)[i,j] / |A[:,j]| + (A Sd)[i,j] / |A[i,:]|) / (|Sm[i,:]| + |Sd[:,j]|).
    """

    name = "ncpmda"
    title = "NCPMDA"
    new_disease = True
    new_mirna = True
    deterministic = True
    search_space = {"variant": ["standard", "epsilon"]}
    citation = """@article{gu2016ncpmda,
  author = {Gu, Changlong and Liao, Bo and Li, Xiaoying and Li, Keqin},
  title = {Network consistency projection for human {miRNA}-disease associations inference},
  journal = {Scientific Reports}, volume = {6}, pages = {36054}, year = {2016}
}"""

    variant: Literal["standard", "epsilon"] = "standard"
    """`epsilon` replaces each 0 of A by 1e-30, as circulating programs do, which sends entities
    with no pair to the top. It is for replicating the PMFMDA paper's figure."""

    def start(self, train: Training) -> State:
        by_mirna, by_disease = train.mirna_similarity, train.disease_similarity
        mirna_norms = np.sqrt(np.einsum("ik,ik->i", by_mirna, by_mirna))
        disease_norms = np.sqrt(np.einsum("kj,kj->j", by_disease, by_disease))
        return {"norms": mirna_norms[:, None] + disease_norms}

    def resume(self, train: Training, state: State) -> Floats:
        in_mirna_space = self._project(train.mirna_similarity, train.known)
        in_disease_space = self._project(train.disease_similarity.T, train.known.T).T
        return ratio(in_mirna_space + in_disease_space, state["norms"])

    def _project(self, similarity: Floats, profiles: Mask) -> Floats:
        """Each row of `similarity` along each column of `profiles`."""
        if self.variant == "epsilon":
            raised = np.where(profiles, 1.0, _EPSILON)
            return ratio(similarity @ raised, np.linalg.norm(raised, axis=0))
        links = sparse(profiles)
        return ratio(similarity @ links, np.sqrt(links.sum(axis=0)))
