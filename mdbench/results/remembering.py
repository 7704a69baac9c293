"""Keeping a run's tables in the store, since measuring is most of what a rerun would do."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from mdbench.core.arrays import digest
from mdbench.core.board import Board
from mdbench.host.fingerprint import HOST, file_digest
from mdbench.results.results import Results
from mdbench.runner.cell import Cell
from mdbench.runner.fit_store import Store

_IN_RECORDS_KEY = ("tasks", "tasks_without_twins", "records", "without_twins", "other_seeds")


def remembered(
    store: Store,
    cells: Sequence[Cell],
    manifest: Mapping[str, Any],
    others: object,
    summarize: Callable[[], Results],
) -> Results:
    """What `summarize` returns. `others` is all else that it depends on, as JSON values."""
    told = [each.name for each in fields(Cell) if each.name not in _IN_RECORDS_KEY]
    described = [repr([getattr(cell, name) for name in told]) for cell in cells]
    code = store.version, file_digest(HOST / "results")
    key = digest("tables", code, described, json.dumps(manifest), others)
    kept = store.derived(key, lambda: _as_json(summarize()))
    results = Results.from_stored(json.loads(kept["results"]))
    if results.failed and not any(cell.status == "failed" for cell in cells):
        return summarize()  # A metric failed, perhaps only for want of memory.
    return replace(results, manifest=dict(manifest), board=Board.model_validate_json(kept["board"]))


def _as_json(results: Results) -> dict[str, bytes]:
    assert results.board
    return {"results": results.to_json(), "board": results.board.model_dump_json().encode()}
