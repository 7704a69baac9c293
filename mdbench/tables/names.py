"""Lists of names, and matching names between files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Ints
from mdbench.errors import InputError
from mdbench.tables.binary import ARRAYS, WORKBOOKS
from mdbench.tables.reading import read_table, read_text
from mdbench.tables.words import axis_named, heading_key

_NUMBERED = (
    re.compile(r'"?(?P<index>\d{1,9})"?[\t,; ]+(?P<name>.+)'),
    re.compile(r"(?P<name>.+)[\t,; ](?P<index>\d{1,9})"),
)
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u2010\u2011\u2013\u2014", "''----")


def name_key(name: str) -> str:
    """What two spellings of a name share: all but case, spacing, commas and typography."""
    return " ".join(name.translate(_TYPOGRAPHY).replace(",", " ").split()).casefold()


def positions(names: Sequence[str], among: Sequence[str]) -> Ints:
    """Where each of `names` is in `among`, or -1. An exact spelling wins over `name_key`."""
    # Lists that agree throughout match by place, which tells twin names apart.
    if len(names) == len(among) and list(map(str.split, names)) == list(map(str.split, among)):
        return np.arange(len(names))
    backwards = list(enumerate(among))[::-1]
    exact = {name: index for index, name in backwards}
    loose = {name_key(name): index for index, name in backwards}
    found = {name: exact.get(name, loose.get(name_key(name), -1)) for name in set(names)}
    return np.array([found[name] for name in names], dtype=np.int64)


@dataclass(frozen=True)
class NameList:
    names: tuple[str, ...]
    base: int | None = None
    """The first number, if the list is numbered."""


def read_names(path: Path) -> NameList:
    """A name on each line, with or without a heading and a running number."""
    if path.suffix.lower() in (*WORKBOOKS, *ARRAYS):
        table = read_table(path)
        lines = {n: "\t".join(row).strip() for n, row in zip(table.lines, table.rows, strict=False)}
    else:
        stripped = map(str.strip, read_text(path).split("\n"))
        lines = {number: line for number, line in enumerate(stripped, 1) if line}
    if lines and _is_heading(lines[min(lines)]):
        del lines[min(lines)]
    if not lines:
        raise InputError(f"{path}: it has no names. List one on each line.")
    for pattern in _NUMBERED:
        matches = [match for line in lines.values() if (match := pattern.fullmatch(line))]
        numbered = {int(match["index"]): _unquoted(match["name"]) for match in matches}
        for base in (0, 1):
            if sorted(numbered) == list(range(base, base + len(lines))):
                return NameList(tuple(numbered[index] for index in sorted(numbered)), base)
    for expected, (number, line) in enumerate(lines.items(), min(lines)):
        if number != expected or "\t" in line:
            raise InputError(
                f"{path}, line {expected}: expected one name. List a name on every line, "
                "alone or with a number that counts up from 0 or 1."
            )
    return NameList(tuple(map(_unquoted, lines.values())))


def _is_heading(line: str) -> bool:
    words = ("", "name", "names", "id", "index", "no", "x")
    return all(axis_named(cell) or heading_key(cell) in words for cell in re.split("[\t,;]", line))


def _unquoted(name: str) -> str:
    name = name.strip()
    quoted = len(name) > 1 and name[0] == name[-1] == '"'
    return " ".join((name[1:-1].replace('""', '"') if quoted else name).split())
