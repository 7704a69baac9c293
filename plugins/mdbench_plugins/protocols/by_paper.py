"""Cross-validation over papers."""

from collections.abc import Iterator

import numpy as np

from mdbench import Data, Split, mask_of
from mdbench_plugins.protocols.folds import CrossValidation, fold_name
from mdbench_plugins.protocols.papers import paper_split, pmids_of, reported_by


class ByPaper(CrossValidation):
    """Hold out each fold of the papers, and rank the pairs that only those papers report."""

    name = "by-paper"
    title = "Unseen papers"
    pair_level = False
    whole_papers = True

    def held_out_phrase(self) -> str:
        return f"{self.dealt('the papers')}, and the pairs that only one fold reports were held out"

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        pmids = pmids_of(data)
        # A report with no PMID belongs to no fold, so its pair is always trained on.
        dated = np.zeros(len(data.pairs), dtype=bool)
        dated[data.evidence["pair"]] = True
        dated[data.evidence["pair"][data.evidence["pmid"] <= 0]] = False
        always = mask_of(data.pairs[~dated], data.shape)
        for repeat in range(self.repeats):
            for fold, held_out in enumerate(self.cut(pmids, "papers", rng)):
                training = np.setdiff1d(pmids, held_out)
                known = reported_by(data, training) | always
                split = paper_split(fold_name(repeat, fold), data, known, training, data.known)
                if split.rankable:
                    yield split
