"""WBSMDA: within and between scores."""

from typing import Literal

import numpy as np

from mdbench import Floats, Mask, State, Training
from mdbench_plugins.numerics.linear_algebra import ratio
from mdbench_plugins.numerics.staged import TwoStageModel


class Wbsmda(TwoStageModel):
    """Compares the closest linked entity with the closest unlinked one, on both sides.

    For pair (i, j), the miRNA side is the largest Sm[i,k] over miRNAs k linked to j (within),
    divided by the largest over the others (between). The score is the product of the two sides,
    or the one side that is left where the miRNA or the disease has no pair.
    """

    name = "wbsmda"
    title = "WBSMDA"
    new_disease = True
    new_mirna = True
    deterministic = True
    search_space = {"variant": ["standard", "literal"]}
    citation = """@article{chen2016wbsmda,
  author = {Chen, Xing and others},
  title = {{WBSMDA}: within and between score for {miRNA}-disease association prediction},
  journal = {Scientific Reports}, volume = {6}, pages = {21106}, year = {2016}
}"""

    variant: Literal["standard", "literal"] = "standard"
    """`literal` counts an entity as its own neighbour, so that every unknown pair's between-score
    is 1. `standard` leaves it out."""

    def start(self, train: Training) -> State:
        state = {
            "mirna": np.maximum(train.mirna_similarity, 0, dtype=np.float32),
            "disease": np.maximum(train.disease_similarity, 0, dtype=np.float32),
        }
        if self.variant == "standard":
            for similarity in state.values():
                np.fill_diagonal(similarity, 0)
        return state

    def resume(self, train: Training, state: State) -> Floats:
        known = train.known
        by_mirna = _within_over_between(state["mirna"], known.T).T
        by_disease = _within_over_between(state["disease"], known)
        warm_mirnas, warm_diseases = known.any(axis=1, keepdims=True), known.any(axis=0)
        scores = np.where(warm_mirnas, by_mirna * by_disease, by_mirna)
        return np.where(warm_diseases, scores, by_disease)


def _within_over_between(similarity: Floats, groups: Mask) -> Floats:
    """For each group and entity, its largest similarity inside over its largest outside."""
    towards = np.ascontiguousarray(similarity.T)
    closest = similarity.argmax(axis=1)
    within = np.empty(groups.shape, dtype=np.float32)
    between = np.tile(similarity.max(axis=1), (len(groups), 1))
    for index, members in enumerate(np.ascontiguousarray(groups)):
        within[index] = towards[members].max(axis=0, initial=0)
        # The closest entity of all is the closest outside too, unless it is a member.
        displaced = members[closest]
        between[index, displaced] = (similarity[displaced] * ~members).max(axis=1)
    return ratio(within, between)
