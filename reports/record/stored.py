"""The suites, and whatever results of theirs are in the reports folder."""

from pathlib import Path

import pandas as pd

from mdbench import Results
from mdbench.results.results import STORED
from mdbench.suite.read import Suite, read_suite, suite_names

CASE_STUDIES = "case-studies"


class NotRun(Exception):
    """The stored results lack what was asked for."""


class Stored:
    def __init__(self, suite_file: Path, folder: Path) -> None:
        self.folder, self._suite_file = folder, suite_file
        self.names = suite_names(suite_file)

    def suite(self, name: str) -> Suite:
        return read_suite(self._suite_file, name)

    def has(self, name: str) -> bool:
        return (self.folder / name / STORED).is_file()

    def results(self, name: str) -> Results:
        if not self.has(name):
            raise NotRun
        return Results.open(self.folder / name)

    def means(self, name: str, metric: str, similarity: str) -> dict[str, float]:
        """Each model's figure, in a suite of one dataset and one protocol."""
        table = self.results(name).table
        rows = table[(table["metric"] == metric) & (table["similarity"] == similarity)]
        rows = rows[rows["status"] == "ok"]
        return dict(zip(rows["model"], rows["mean"], strict=True))

    def study(self, label: str, table: str) -> pd.DataFrame:
        path = self.folder / study_path(label, f"{table}.csv")
        if not path.is_file():
            raise NotRun
        return pd.read_csv(path)


def study_path(label: str, file: str = "index.html") -> str:
    return f"{CASE_STUDIES}/analyses/{label}/{file}"
