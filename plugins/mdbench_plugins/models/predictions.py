"""Scores that were made elsewhere, on exported splits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from mdbench import Axis, Floats, InputError, Skip, SuitePath, Training
from mdbench.exchange import SplitFolder
from mdbench_plugins.layouts.scores import read_scores
from mdbench_plugins.models.wrapped import OutsideScores


class Predictions(OutsideScores):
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
    encoding: str | None = None
    """The encoding of the files of scores, such as gbk or cp1252."""

    def methods_phrase(self) -> str:
        return f"a set of scores that were made elsewhere, read from {self.splits.name}"

    def method_identity(self) -> object:
        return self.splits, self.scores

    def files(self) -> Sequence[Path]:
        folder = SplitFolder(self.splits)
        scores = (self.splits / listed.folder / self.scores for listed in folder.index.splits)
        return list(filter(Path.is_file, [*folder.files(), *scores]))

    def data_files(self) -> Sequence[Path]:
        return ()  # The export says which order its files have.

    def needs_file_order(self) -> bool:
        return SplitFolder(self.splits).index.order == "file"

    def score(self, train: Training) -> Floats:
        folder = SplitFolder(self.splits)
        listed = folder.find(train.mirnas, train.diseases, train.known)
        if listed is None:
            raise Skip(
                f"no split in '{self.splits.name}' has these training pairs and names. "
                "Use the `imported` protocol on that folder"
            )
        if listed.one_at_a_time:
            raise Skip("one file of scores cannot stand for leave-one-out")
        path = self.splits / listed.folder / self.scores
        if not path.is_file():
            raise InputError(f"{path}: no such file. Save the scores of '{listed.name}' there.")
        rows: Axis = "mirna" if self.rows == "mirnas" else "disease"
        scores = read_scores(
            path, train.mirnas, train.diseases, self.index_base, rows, self.encoding
        )
        folder.check_scores(listed, path, scores, (train.mirnas, train.diseases), train.known)
        # A query with no score stays NaN: a protocol that ranks more than was exported must fail.
        return np.where(np.isfinite(scores) | train.queries, scores, 0.0)
