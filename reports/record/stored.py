"""The suites, and whatever results of theirs are in the reports folder."""

import shutil
from pathlib import Path

import pandas as pd

from mdbench import Results
from mdbench.core.board import BOARD
from mdbench.core.stored_results import STORED
from mdbench.suite.joining import SHIPPED
from mdbench.suite.read import Suite, read_suite, suite_bodies

CASE_STUDIES = "case-studies"
BOARDS = {
    "HMDD v2.0": "board-hmdd2",
    "HMDD v3.2": "board-hmdd3.2",
    "Recent papers of HMDD v4": "board-hmdd4-recent",
}
IN_THE_WHEEL = "board-hmdd2"
_KEPT_BESIDE_RESULTS = {
    **dict.fromkeys(BOARDS.values(), (BOARD,)),
    "papers": ["paper/figures/hmdd2_by-paper_leak-free_forest.png"],
    CASE_STUDIES: [
        "analyses/*/counts.csv",
        "analyses/*-table5/candidates.csv",
        "analyses/imipmf-new-candidates/candidates.csv",
        "analyses/imipmf-hidden/withheld.csv",
        "analyses/mdstack/weights.csv",
        *(f"analyses/*/{stem}.csv" for stem in ("agreement", "neighbours")),
        *(f"analyses/*/{stem}.png" for stem in ("enrichment", "network", "survival", "tsne")),
        *(f"analyses/*/{stem}.csv" for stem in ("enrichment", "network", "survival")),
    ],
}
"""What a join needs, and what the pages show. `mdbench report` draws the rest from the results."""


class NotRun(Exception):
    """The stored results lack what was asked for."""


class Stored:
    def __init__(self, suite_file: Path, folder: Path) -> None:
        self.folder, self._suite_file = folder, suite_file
        self.names = list(suite_bodies(suite_file))

    def suite(self, name: str) -> Suite:
        return read_suite(self._suite_file, name)

    def has(self, name: str) -> bool:
        return (self.place(name) / STORED).is_file()

    def place(self, name: str) -> Path:
        """One board is kept inside the package, so that it ships in the wheel."""
        is_ours = self.folder.resolve() == Path(__file__).resolve().parents[1]
        return (SHIPPED if is_ours and name == IN_THE_WHEEL else self.folder) / name

    def results(self, name: str) -> Results:
        if not self.has(name):
            raise NotRun
        return Results.open(self.place(name))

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


def keep(whole: Path, folder: Path) -> None:
    """Copy into `folder` what the repository keeps of a run's output."""
    for pattern in (STORED, *_KEPT_BESIDE_RESULTS.get(folder.name, ())):
        for file in whole.glob(pattern):
            (copy := folder / file.relative_to(whole)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def study_path(label: str, file: str) -> str:
    return f"{CASE_STUDIES}/analyses/{label}/{file}"
