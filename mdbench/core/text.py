"""Keeping users' text as text in the formats that we write."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def spreadsheet_text(value: object) -> object:
    """`value`, behind an apostrophe if a spreadsheet would read it as a formula."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def csv_bytes(table: pd.DataFrame) -> bytes:
    safe = table.rename(columns=spreadsheet_text)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(spreadsheet_text)
    return safe.to_csv(index=False, lineterminator="\n").encode()


def joined(items: Sequence[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = items or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def as_clause(text: str) -> str:
    """The first sentence of `text`, to stand within another."""
    sentence = " ".join(text.split()).split(". ")[0].rstrip(".")
    opens_with_acronym = not sentence[1:2].islower()
    return sentence if opens_with_acronym else sentence[0].lower() + sentence[1:]


def printable(text: str) -> str:
    """`text` with a space for each control character, which terminals obey and XML forbids."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def one_line(text: object) -> str:
    return " ".join(printable(str(text)).split())


def markdown_text(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", one_line(text))


def file_name(text: str) -> str:
    """One safe part of a path. Different texts get different names, whatever the file system."""
    plain = re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.")[:60]
    if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", plain):  # Devices, on Windows.
        plain = f"x-{plain}"
    if plain == text and plain:
        return plain
    return f"{plain}-{hashlib.sha256(text.encode()).hexdigest()[:6]}".lstrip("-")


def few(names: Sequence[str], most: int = 4) -> str:
    """As in "a, b, c, d and 7 more"."""
    return joined([*names[:most], f"{len(names) - most} more"] if names[most:] else names)
