"""What the tables of a report share, and their CSV files."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from mdbench.core.text import csv_bytes
from mdbench.drawing.table import Datum, Table, number
from mdbench.report.comparison import Comparison
from mdbench.report.marks import Row


def difference(row: Row) -> Datum:
    """The paired difference of a row of `Results.tests` or `Results.leaks`."""
    return number(row.difference, "+.4f")._replace(interval=(row.ci_low, row.ci_high))


def reasons_text(opening: str, reasons: Iterable[str]) -> str:
    """A sentence to append, which gives each reason once, or "" if there is none."""
    distinct = [reason.rstrip(".") for reason in dict.fromkeys(reasons) if reason]
    return f" {opening}: {'; '.join(distinct)}." if distinct else ""


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_value(p: float) -> str:
    return f"p {p_text(p)}" if p_text(p).startswith("<") else f"p = {p_text(p)}"


def p_datum(p: float) -> Datum:
    return Datum("" if math.isnan(p) else p_text(p), p)


def table_of(
    comparison: Comparison,
    kind: str,
    name: str,
    headings: list[str],
    rows: list[list[Datum]],
    explanation: str,
) -> Table:
    """A table that carries the labels and marks of `comparison`."""
    scope, marks = comparison.scope, comparison.marks
    table = Table(kind, name, headings, rows, explanation, scope, marks.shared, marks.notes)
    return replace(table, left_out=comparison.left_out, stem=comparison.stem)


def tables_csv(tables: Iterable[Table]) -> bytes:
    """Tables of one kind, one under the other, with unrounded numbers."""
    frame = pd.DataFrame([_record(table, row) for table in tables for row in table.rows])
    last = ["marks", "notes"]
    return csv_bytes(frame[[*frame.columns.drop(last), *last]])


def _record(table: Table, row: list[Datum]) -> dict[str, object]:
    marks = [*table.marks, *(mark for datum in row for mark in datum.marks)]
    record: dict[str, object] = {
        **table.scope,
        **table.variant,
        "marks": "; ".join(dict.fromkeys(marks)),
        "notes": " ".join([*table.notes, table.left_out]).strip(),
    }
    for heading, datum in zip(table.headings, row, strict=True):
        for column, value in _columns(heading, datum):
            while column in record:  # A user may label a model "dataset".
                column += "_"
            record[column] = value
    return record


def _columns(heading: str, datum: Datum) -> Iterator[tuple[str, object]]:
    yield heading, datum.text if datum.value is None else datum.value
    if datum.sign:
        yield f"{heading} test", datum.sign.meaning
    if not math.isnan(datum.std):
        yield f"{heading} std", datum.std
    if datum.interval_text:
        yield f"{heading} ci_low", datum.interval[0]
        yield f"{heading} ci_high", datum.interval[1]
