"""Measured figures against expected ones."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from mdbench.errors import suggest
from mdbench.results.pins import LABELS, Pin
from mdbench.results.results import Results
from mdbench.suite.read import Suite
from mdbench.suite.schema import Expectation

_MARKS = [
    *("leaks", "supplied", "file_order", "simulated", "development", "external"),
    *("grid", "optimistic"),
]
Row = Mapping[Any, Any]
# So that a difference of exactly the tolerance passes, whatever binary fractions make of it.
_SLACK = 1e-12


class Verdict(NamedTuple):
    kind: str
    """expect (an entry of the suite), pin, or run (a pairing that failed)."""
    dataset: str
    similarity: str
    model: str
    protocol: str
    metric: str
    verdict: str
    """pass, fail, miss (a known one), unpinned or updated. Only fail fails the check."""
    expected: float = math.nan
    measured: float = math.nan
    difference: float = math.nan
    """Measured minus expected."""
    tolerance: float = math.nan
    source: str = ""
    known_miss: str = ""
    reason: str = ""
    leaks: bool = False
    simulated: bool = False
    development: bool = False
    external: bool = False
    grid: str = ""
    supplied: bool = False
    optimistic: bool = False
    file_order: bool = False
    suite: str = ""


def verdicts(results: Results, suite: Suite, pins: Sequence[Pin] = ()) -> pd.DataFrame:
    """A row, with the fields of `Verdict`, for each failed result, expected figure and pin."""
    rows = results.measured_here.to_dict("records")
    found = list(failures(rows))
    expectations: list[Expectation | Pin] = [*suite.expect, *pins]
    for expectation in expectations:
        found += judge(rows, expectation)
    if pins:
        found += _unpinned(rows, pins)
    return pd.DataFrame(found, columns=list(Verdict._fields)).assign(suite=suite.name)


def failures(rows: Sequence[Row]) -> Iterator[Verdict]:
    for row in rows:
        if row["status"] == "failed":
            yield Verdict("run", verdict="fail", reason=row["reason"], **_identity(row))


def judge(rows: Sequence[Row], expectation: Expectation | Pin) -> list[Verdict]:
    """A verdict for each result that `expectation` matches. If it matches none, it fails."""
    wanted = {label: getattr(expectation, label) for label in LABELS}
    matched = [row for row in rows if all(wanted[label] in (None, row[label]) for label in LABELS)]
    shown: dict[str, Any] = {label: value or "*" for label, value in wanted.items()}
    base = Verdict(
        kind="pin" if isinstance(expectation, Pin) else "expect",
        verdict="fail",
        expected=expectation.value,
        tolerance=expectation.tolerance,
        **shown,
    )
    if isinstance(expectation, Expectation):
        base = base._replace(source=expectation.source, known_miss=expectation.known_miss)
    if not matched:
        return [base._replace(reason=_why_unmatched(rows, wanted, base.kind))]
    # Skipped results count against an expectation only if it has no other.
    attempted = [row for row in matched if row["status"] != "skipped"] or matched
    return [_compare(base._replace(**_identity(row)), row) for row in attempted]


def _compare(base: Verdict, row: Row) -> Verdict:
    if row["status"] != "ok":
        return base._replace(reason=f"There is no figure ({row['status']}): {row['reason']}")
    difference = row["mean"] - base.expected
    base = base._replace(measured=row["mean"], difference=difference)
    holds = abs(difference) <= base.tolerance + _SLACK
    if not base.known_miss:
        return base._replace(verdict="pass" if holds else "fail")
    if holds:
        return base._replace(reason="This known miss now holds. Remove its `known-miss`.")
    return base._replace(verdict="miss")


def _why_unmatched(rows: Sequence[Row], wanted: Mapping[str, str | None], kind: str) -> str:
    for label, value in wanted.items():
        present = {row[label] for row in rows}
        if value is not None and value not in present:
            remedy = "Drop the pin with --update." if kind == "pin" else suggest(value, present)
            return f"It matches no result: the run has no {label} '{value}'. {remedy}"
    return "It matches no result."


def _unpinned(rows: Sequence[Row], pins: Sequence[Pin]) -> Iterator[Verdict]:
    pinned = {pin.labels for pin in pins}
    for row in rows:
        if row["status"] == "ok" and tuple(row[label] for label in LABELS) not in pinned:
            yield Verdict("pin", verdict="unpinned", measured=row["mean"], **_identity(row))


def _identity(row: Row) -> dict[str, Any]:
    return {column: row[column] for column in (*LABELS, *_MARKS)}
