"""What moved between two runs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from mdbench.errors import InputError
from mdbench.report.comparison import pooled_protocols
from mdbench.report.marks import Row, flags_of
from mdbench.report.printed_settings import value_text
from mdbench.results.results import Results
from mdbench.results.table_columns import PAIRING

Run = Results | str | Path
_COLUMNS = [*PAIRING, "metric", "change", "before", "after", "difference", "marks", "note"]


def compare(before: Run, after: Run, tolerance: float = 1e-6) -> pd.DataFrame:
    """A row per pairing and metric of either run. Each is `Results`, or a run's --out folder.

    `change` is "moved" (the mean, by more than `tolerance`), "same", "added", "removed", or a
    change of status such as "ok to failed". `difference` is `after` minus `before`. `marks` and
    `note` hold the caveats that the figure has in either run.
    """
    if not tolerance >= 0:
        raise InputError(f"The tolerance is {tolerance}. Give a number that is 0 or more.")
    old, new = _figures(_opened(before)), _figures(_opened(after))
    records = []
    for key in new | old:
        was, old_marks = old.get(key, (None, []))
        now, new_marks = new.get(key, (None, []))
        means = [float("nan") if row is None else row.mean for row in (was, now)]
        marks = ", ".join(dict.fromkeys(old_marks + new_marks))
        note = " ".join(dict.fromkeys(row.note for row in (was, now) if row and row.note))
        change = _change(was, now, tolerance)
        records.append((*key, change, *means, means[1] - means[0], marks, note))
    return pd.DataFrame(records, columns=_COLUMNS)


def changed_settings(before: Run, after: Run) -> list[str]:
    """The likely causes: differences of seed, parameters, data and versions."""
    old, new = (
        {part: run.manifest.get(part) for part in ("seed", "resolved", "data", "versions")}
        | {"seeds": run.manifest.get("seeds", 1)}
        for run in map(_opened, (before, after))
    )
    return list(_differences(old, new, ()))


def _opened(run: Run) -> Results:
    return run if isinstance(run, Results) else Results.open(run)


def _figures(results: Results) -> dict[tuple[str, ...], tuple[Row, list[str]]]:
    pooled = pooled_protocols(results)
    rows: Iterable[Row] = results.table.itertuples(index=False)
    return {
        (row.dataset, row.similarity, row.model, row.protocol, row.metric): (
            row,
            flags_of(row, pooled=row.protocol in pooled),
        )
        for row in rows
    }


def _change(was: Row | None, now: Row | None, tolerance: float) -> str:
    if was is None or now is None:
        return "added" if was is None else "removed"
    if was.status != now.status:
        return f"{was.status} to {now.status}"
    return "moved" if abs(now.mean - was.mean) > tolerance else "same"


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        # What only one run has already shows as added or removed figures.
        for key in (key for key in new if key in old):
            yield from _differences(old[key], new[key], (*path, key))
    elif old != new:
        place = " ".join(part for part in path if part != "resolved")
        yield f"{place}: {value_text(old)} to {value_text(new)}"
