"""Showing and shrinking the store."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from mdbench.errors import InputError
from mdbench.runner.fit_store import Store
from mdbench.runner.pruning import KINDS, contents, remove

if TYPE_CHECKING:
    import pandas as pd


def store(cache: Path | str | None = None, prune: bool = False, days: float = 30) -> pd.DataFrame:
    """A row for each kind of thing that is kept between runs, with its `files` and `bytes`.

    `spare_files` and `spare_bytes` count whatever no run has used for `days`, but never a
    download. `prune` removes those, and counts them in `removed_files` and `removed_bytes`. Runs
    may go on meanwhile.
    """
    import pandas as pd

    if not days >= 0:
        raise InputError(f"days is {days}. Give 0 or more.")
    if cache is not None and not Path(cache).is_dir():
        raise InputError(f"{cache} is not a folder. Name the one that runs were given as --cache.")
    fits = Store(None if cache is None else Path(cache))
    columns = [
        f"{part}{unit}" for part in ("", "spare_", "removed_") for unit in ("files", "bytes")
    ]
    rows = {kind: dict.fromkeys(columns, 0) for kind in KINDS}
    for kept in contents(fits):
        parts = ["", "spare_"] if kept.is_spare(days) else [""]
        if prune and kept.is_spare(days) and remove(kept):
            parts = ["removed_"]
        for part in parts:
            rows[kept.kind][f"{part}files"] += 1
            rows[kept.kind][f"{part}bytes"] += kept.size
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("kind").reset_index()
