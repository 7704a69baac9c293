"""Everything that a run measured, and the files that keep it."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from mdbench.core.board import BOARD, Board
from mdbench.core.stored_results import FORMAT, STORED, reading, results_in
from mdbench.core.text import csv_bytes
from mdbench.results.migration import migrated
from mdbench.results.table_columns import COLUMNS, PAIRING, from_columns
from mdbench.runner.scheduler import Reuse

_SHOWN = [*PAIRING, "metric", "mean", "std", "n", "status"]
_FLAGS = ["leaks", "supplied", "file_order", "simulated", "development", "external", "optimistic"]


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The tables of one run.

    "Pairing" stands for the label columns `dataset, similarity, model, protocol`. Rows are in the
    suite's order. Absent text is "" and an absent number is NaN. Only `table` has rows for skipped
    and failed pairings. Any other table may be empty, and then still has its columns.
    """

    table: pd.DataFrame
    """results.csv, a row per pairing and metric: pairing, `metric`, `mean`, `std`, `n` (figures),
    `status` (ok, skipped, failed), `reason`, `ci_low`, `ci_high` (95%), `interval` (its method,
    or ""), the flags `leaks`, `simulated`, `development` and `external`, `grid` (the grid of which
    the model is a point), `way` (refit, exact, warm), `dropped`, `note`, `untested` (why there is
    no interval), the flag `supplied`, `twins` (a count), `without_twins` (a mean), `seeds` (fits
    of each split), `seed_std` (between the seeds of a split), and the flags `optimistic` and
    `file_order` (the model saw the entities in the dataset's own order). A row that was joined
    has its `source`: where, and with which version, it was measured."""
    splits: pd.DataFrame
    """Pairing, `metric`, `split` ("pooled" for leave-one-out), `value`, `pairs` (held out) and
    `tuned` (the parameters chosen on inner folds, as JSON)."""
    tests: pd.DataFrame
    """Paired tests within a dataset, recipe, protocol and metric: pairing, `metric`, `against`
    (best, degree, paper-count or focus), `reference` (that model's label), `difference` (model
    minus reference), `ci_low`, `ci_high`, `p`, `p_holm`, `test` (as `interval`), and `quoted`,
    which is true at one row for each two models. A reference has no row against itself, and grid
    points have none at all."""
    ablations: pd.DataFrame
    """The variants of the suite's `focus`: their pairing, `metric`, `kind` (entry, grid or recipe),
    `change` (as JSON), the focus as `reference` and `reference_similarity`, `mean`,
    `reference_mean`, `difference` to `test` as in `tests`, and the `reason` for any absent."""
    seeds: pd.DataFrame
    """Where a split has several fits: pairing, `metric`, `split`, `seed` (from 1) and `value`."""
    thresholds: pd.DataFrame
    """Pairing, `rule` (a stated threshold, auto, validation or test), `split`, `seed`, the
    `threshold`, the counts `tp`, `fp`, `fn` and `tn`, and the flag `optimistic`."""
    matched: pd.DataFrame
    """matched-auc, whether or not the suite lists it, for each pairing that ran: pairing, `metric`,
    `mean`, `std`, `n`, `status`, `reason`, `ci_low`, `ci_high`, `interval`, `untested` and
    `without_twins`, as in `table`, and `p_holm` of the paired test against degree's 0.5."""
    leaks: pd.DataFrame
    """What leaks add: pairing, `metric`, `honest_recipe` (the same recipe, built from training
    pairs), the means `leaking` and `honest`, their `difference`, `ci_low`, `ci_high`, `p`, `test`,
    and the `reason` for any that is absent."""
    ranks: pd.DataFrame
    """Ranks across two or more datasets, 1 being best: `similarity`, `protocol`, `metric`, `model`,
    `mean_rank`, `datasets` (a count), `critical_difference` (Nemenyi, 5%; NaN where no gap is
    significant) and `friedman_p`."""
    diseases: pd.DataFrame
    """Pairing, `disease`, `pairs` (different ones held out), and the means over splits of
    `degree` (training pairs), `auc` and `ap`, within the disease. Grid points have no rows here,
    nor in `bands`, `hits`, `warm` or `curves`."""
    bands: pd.DataFrame
    """Pairing, `side` (disease or mirna), `band` (of training degree: 0, 1-4, 5-19, 20-99, 100+),
    `pairs`, `auc` (against all candidates) and `local_auc` (within the own disease or miRNA)."""
    hits: pd.DataFrame
    """Pairing, `k`, and for the top k of a disease, as means: `hits`, `precision`, `recall`.
    There is no row where the negatives are a sample."""
    warm: pd.DataFrame
    """Pairing, `cold_share` (of held-out pairs whose miRNA or disease has no training pair), and
    `auc` and `ap` beside `warm_auc` and `warm_ap`, which leave cold pairs and candidates out."""
    curves: pd.DataFrame
    """Means over splits at about 100 points: pairing, `curve`, `x`, `y`. For "roc" these are the
    false and true positive rates. For "pr" and "pr-all" (the scale of ap-all, where that applies)
    they are recall and precision."""
    split_curves: pd.DataFrame
    """Where there are several splits, the `curves` of each of the first ten, at 26 points."""
    grid: pd.DataFrame
    """Pairing, `grid`, `point` (its parameters, as JSON), `metric`, `mean` and `std`."""
    times: pd.DataFrame
    """Pairing, `records` (splits, or leave-one-out blocks), `seconds`, `seconds_per_record`,
    `fits` and `seconds_per_fit`."""
    histories: pd.DataFrame
    """What models logged in training, on the first three splits, at about 60 steps a fit: pairing,
    `split`, `step` (the row's place in the whole history), `figure` (such as loss) and `value`."""
    manifest: dict[str, Any]
    """The resolved suite, versions, data checksums and seeds."""
    measured_in: int = FORMAT
    """The format in which the run first stored these. Formats 1 to 3 had other tests."""
    fits: Reuse | None = None
    """How many fits this run computed and reused, and why any were made again. It is not stored."""
    board: Board | None = None
    """What a join needs of a run. `open` leaves it unread."""

    def __repr__(self) -> str:
        return repr(self._overview())

    def _repr_html_(self) -> str:
        """How a notebook shows the results."""
        return self._overview().to_html(
            index=False, na_rep="", float_format="{:.4f}".format, escape=True, max_rows=200
        )

    def _overview(self) -> pd.DataFrame:
        """The main columns, and each caveat that some row has."""
        caveats = [*_FLAGS, "grid", "source", "reason"]
        return self.table[_SHOWN + [name for name in caveats if any(self.table[name])]]

    @property
    def measured_here(self) -> pd.DataFrame:
        """The rows of `table` that were not joined. Only those can be pinned."""
        return self.table[self.table["source"] == ""]

    @property
    def failed(self) -> bool:
        """Whether any row that was measured here failed."""
        return bool((self.measured_here["status"] == "failed").any())

    def tables_and_manifest(self) -> dict[str, bytes]:
        """The files that people and their programs read, by path within the output folder."""
        tables: dict[str, pd.DataFrame] = {name: getattr(self, name) for name in COLUMNS}
        return {
            "results.csv": csv_bytes(tables.pop("table")),
            "splits.csv": csv_bytes(tables.pop("splits")),
            **{f"details/{name}.csv": csv_bytes(table) for name, table in tables.items()},
            "manifest.json": f"{json.dumps(self.manifest, indent=2)}\n".encode(),
        }

    def files(self) -> dict[str, bytes]:
        """The content of each file, by its path within the output folder."""
        stored = {STORED: gzip.compress(self.to_json(), compresslevel=6, mtime=0)}
        return (
            self.tables_and_manifest()
            | stored
            | ({BOARD: self.board.content()} if self.board else {})
        )

    def to_json(self) -> bytes:
        """What `results.json.gz` unpacks to."""
        stored = {
            "format": FORMAT,
            "measured_in": self.measured_in,
            "manifest": self.manifest,
            "tables": {name: _json_columns(getattr(self, name)) for name in COLUMNS},
        }
        return json.dumps(stored, separators=(",", ":")).encode()

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        """The results in a parsed `results.json.gz`, of this format or an older one."""
        stored = migrated(stored)
        tables = {name: from_columns(name, stored["tables"][name]) for name in COLUMNS}
        manifest, measured_in = dict(stored["manifest"]), int(stored["measured_in"])
        return cls(**tables, manifest=manifest, measured_in=measured_in, fits=None, board=None)

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        """The results that a run wrote into `folder`. No plugin and no data is needed."""
        with reading(Path(folder) / STORED):
            return cls.from_stored(results_in(Path(folder)))


def _json_columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    # JSON has no NaN.
    return {
        str(name): column.astype(object).where(column.notna(), None).tolist()
        for name, column in table.items()
    }
