"""A table as it is shown, before it becomes HTML, Markdown, LaTeX, CSV or terminal text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

from mdbench.core.text import markdown_text

if TYPE_CHECKING:
    import pandas as pd

LEAKS = "leaks"
"""The one mark that is written in capitals."""


def marked(text: str, marks: Iterable[str]) -> str:
    listed = ", ".join(mark.upper() if mark == LEAKS else mark for mark in marks)
    return f"{text} ({listed})" if listed else text


class Sign(NamedTuple):
    """The outcome of a test, set after a figure."""

    symbol: str
    plain: str
    """For a terminal, which may lack the symbol."""
    meaning: str


class Datum(NamedTuple):
    """What stands in one row and column."""

    text: str
    value: float | None = None
    """What a number is sorted by. None for text."""
    marks: Sequence[str] = ()
    std: float = math.nan
    interval: tuple[float, float] = (math.nan, math.nan)
    best: bool = False
    sign: Sign | None = None
    tinted: bool = False

    @property
    def interval_text(self) -> str:
        low, high = self.interval
        return "" if math.isnan(low) else f"[{low:.4f}, {high:.4f}]"

    @property
    def std_text(self) -> str:
        return "" if math.isnan(self.std) else f"± {self.std:.4f}"

    @property
    def marked_text(self) -> str:
        return marked(self.text, self.marks)


def number(value: float, form: str = ".4f") -> Datum:
    return Datum("" if math.isnan(value) else format(value, form), value)


@dataclass(frozen=True)
class Table:
    kind: str
    """Tables of one kind share a file. It is "" for a table that has none."""
    name: str
    headings: list[str]
    rows: list[list[Datum]]
    explanation: str = ""
    scope: dict[str, str] = field(default_factory=dict)
    """The labels that hold for every row."""
    marks: Sequence[str] = ()
    notes: Sequence[str] = ()
    variant: dict[str, str] = field(default_factory=dict)
    """What sets it apart from other tables of its kind and scope. Its name says so in words."""
    lead_row: int | None = None
    """The row that the page sets off from the others."""
    left_out: str = ""
    """What choosing methods has hidden. Unlike `notes`, it stands wherever the table does."""
    stem: str = "all"
    """What its file of LaTeX is called."""

    @classmethod
    def of(cls, frame: pd.DataFrame, digits: int = 4) -> Table:
        """A DataFrame without its index. Missing values are blank."""
        numeric = frame.columns.isin(frame.select_dtypes("number").columns).tolist()
        values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        rows = [
            [_datum(*each, digits) for each in zip(row, numeric, strict=True)] for row in values
        ]
        return cls("", "", list(map(str, frame.columns)), rows)

    @property
    def title(self) -> str:
        scope = " · ".join(self.scope.values())
        return marked(f"{self.name}: {scope}" if scope else self.name, self.marks)

    @property
    def footnote(self) -> str:
        return " ".join(filter(None, (self.explanation, self.key)))

    @property
    def key(self) -> str:
        signs = (f"{sign.symbol}\N{NO-BREAK SPACE}{sign.meaning}." for sign in self.signs)
        return " ".join(filter(None, (*signs, self.left_out)))

    @property
    def signs(self) -> list[Sign]:
        return list(dict.fromkeys(datum.sign for row in self.rows for datum in row if datum.sign))

    @property
    def numeric(self) -> list[bool]:
        return (
            [datum.value is not None for datum in self.rows[0]]
            if self.rows
            else [False] * len(self.headings)
        )

    @property
    def numeric_headings(self) -> list[str]:
        return list(compress(self.headings, self.numeric))

    def markdown(self) -> str:
        lines = [
            [markdown_text(heading) for heading in self.headings],
            ["---:" if numeric else "---" for numeric in self.numeric],
            *([_markdown(datum) for datum in row] for row in self.rows),
        ]
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"{body}\n\n{markdown_text(self.footnote)}".strip()


def _markdown(datum: Datum) -> str:
    text = markdown_text(datum.marked_text)
    parts = f"**{text}**" if datum.best else text, datum.sign and datum.sign.symbol
    return " ".join(filter(None, (*parts, datum.std_text or datum.interval_text)))


def _datum(value: Any, numeric: bool, digits: int) -> Datum:
    if value is None:
        return number(math.nan) if numeric else Datum("")
    if not numeric:
        return Datum(str(value))
    if isinstance(value, Integral):
        return Datum(str(value), int(value))
    return number(value, ".1e" if 0 < abs(value) < 10**-digits else f".{digits}f")
