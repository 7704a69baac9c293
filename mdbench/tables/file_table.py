"""A file's cells, before anything is made of them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mdbench.core.arrays import Floats
from mdbench.errors import InputError

MAX_FILE_BYTES = 250_000_000
MAX_ARRAY_BYTES = 1_000_000_000
MAX_TEXT_CELLS = 25_000_000
TOP_ROWS = 50
"""How far down a header is looked for."""
# A full-width point, or a decimal comma that cannot stand between thousands.
_TYPED_NUMBER = re.compile(r"\d+\.\d+|0,\d+|1,(0{1,2}|0{4,})")


class Question(InputError):
    """A file can be read in several ways. Each of `answers` is the options that choose one."""

    answers: Sequence[Mapping[str, Any]] = ()


@dataclass(frozen=True, eq=False)
class FileTable:
    """The rows that are not blank, as trimmed text. They may differ in length."""

    path: Path
    rows: list[list[str]]
    lines: Sequence[int]
    """The 1-based line, or sheet row, of each row."""
    numbers: Floats | None = None
    """The content of an array file. `rows` repeats it only if it could be a pair list."""
    sheet: str | None = None
    """Its name in a workbook or an array file."""
    encoding: str | None = None
    """What a text file was read as."""

    @cached_property
    def width(self) -> int:
        """The commonest length of a row."""
        lengths = Counter(map(len, self.rows))
        return max(lengths, key=lambda length: (lengths[length], length), default=0)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.rows), self.width) if self.numbers is None else self.numbers.shape

    def error(self, problem: str, row: int | None = None) -> InputError:
        place = "" if row is None else f", line {self.lines[row]}"
        return InputError(f"{self.path}{place}: {problem}")

    def question(
        self, problem: str, answers: Iterable[Mapping[str, Any]], row: int | None = None
    ) -> Question:
        asked = Question(*self.error(problem, row).args)
        asked.answers = list(answers)
        return asked

    def column(self, index: int, start: int = 0) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows[start:]]


def number(cell: str) -> float | None:
    """The finite number that `cell` spells, if any."""
    try:
        value = float(cell)
    except ValueError:
        plain = cell.replace("\uff0e", ".")
        if not _TYPED_NUMBER.fullmatch(plain):
            return None
        value = float(plain.replace(",", "."))
    return value if math.isfinite(value) else None


def whole_number(cell: str) -> int | None:
    """The index or count that `cell` spells, if any."""
    value = number(cell)
    return int(value) if value is not None and value.is_integer() and abs(value) <= 1e9 else None


def filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def mostly_numbers(cells: Sequence[str]) -> bool:
    numbers = sum(count for cell, count in Counter(cells).items() if number(cell) is not None)
    return 2 * numbers > filled(cells)


def check_bytes(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{path}: it is past the limit of {limit // 10**6:,} MB. Use a subset.")


def check_cells(path: Path, cells: int) -> None:
    if cells > MAX_TEXT_CELLS:
        raise InputError(
            f"{path}: it is past the limit of {MAX_TEXT_CELLS:,} cells for text and workbooks. "
            "Use a subset, or save it as .npy."
        )
