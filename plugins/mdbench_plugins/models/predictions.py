"""Scores that were made elsewhere, on exported splits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from mdbench import Floats, InputError, Model, Skip, SuitePath, Training
from mdbench.exchange import SplitFolder
from mdbench.tables import read_scores


class Predictions(Model):
    """Scores from another tool, for the splits that `mdbench splits` wrote. Nothing is fitted."""

    name = "predictions"
    needs = ()
    external = True
    new_disease = True
    new_mirna = True

    splits: SuitePath
    """The folder of exported splits, which holds splits.json."""
    scores: str = "scores.csv"
    """The file in each split's folder: a matrix, or a list of scored pairs."""
    index_base: Literal[0, 1] = 0
    """The index of the first miRNA and disease, in a list of index pairs."""
    rows: Literal["mirnas", "diseases"] = "mirnas"
    """What the rows of a matrix without names are, or the first column of a list without any."""

    def files(self) -> Sequence[Path]:
        folder = SplitFolder(self.splits)
        scores = (self.splits / entry.folder / self.scores for entry in folder.index.splits)
        return [self.splits / "splits.json", *filter(Path.is_file, scores)]

    def score(self, train: Training) -> Floats:
        entry = SplitFolder(self.splits).find(train.mirnas, train.diseases, train.known)
        if entry is None or entry.one_at_a_time:
            raise Skip(f"no split in '{self.splits.name}' has these training pairs")
        path = self.splits / entry.folder / self.scores
        if not path.is_file():
            raise InputError(f"{path}: no such file. Save the scores of '{entry.name}' there.")
        rows: Literal["mirna", "disease"] = "mirna" if self.rows == "mirnas" else "disease"
        scores = read_scores(path, train.mirnas, train.diseases, self.index_base, rows)
        scored = np.isfinite(scores)
        if len(lacking := np.argwhere(train.queries & ~scored)):
            mirna, disease = lacking[0]
            raise InputError(
                f"{path}: {len(lacking):,} pairs have no finite score, such as "
                f"{train.mirnas[mirna]} with {train.diseases[disease]}. "
                "Score every held-out pair and every candidate."
            )
        return np.where(scored, scores, 0.0)
