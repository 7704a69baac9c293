"""Text with citations in it, and the references."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mdbench.core.text import joined
from mdbench.drawing.table import Table
from mdbench.report.latex_text import latex_label, latex_text
from mdbench.report.printed_settings import without_folders

_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([^\s,{}\\%#~]+)\s*,)", re.MULTILINE)


@dataclass(frozen=True)
class Cite:
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Reference:
    """To some tables. Only LaTeX numbers them, so the other formats have `words`."""

    words: str
    tables: Sequence[Table]


Piece = str | Cite | Reference


def table_path(table: Table) -> str:
    """That of its LaTeX, less the suffix."""
    return f"paper/tables/{table.kind}/{table.stem}"


def methods_text(paragraphs: list[list[Piece]], latex: bool = False) -> str:
    """A blank line parts the paragraphs. No absolute path gets through, even in a label."""

    def text(piece: Piece) -> str:
        if isinstance(piece, str):
            return latex_text(without_folders(piece)) if latex else without_folders(piece)
        if isinstance(piece, Cite):
            return f"~\\cite{{{','.join(piece.keys)}}}" if latex else f" [{', '.join(piece.keys)}]"
        numbers = [f"\\ref{{{latex_label('tab', table_path(each))}}}" for each in piece.tables]
        return f"Table{'s' * (len(numbers) > 1)}~{joined(numbers)}" if latex else piece.words

    return "\n\n".join("".join(map(text, pieces)) for pieces in paragraphs)


def cited(text: str, component: Mapping[str, Any]) -> list[Piece]:
    keys = tuple(_entries(component))
    return [text, Cite(keys)] if keys else [text]


def listed(items: Iterable[list[Piece]]) -> list[Piece]:
    """As in "a, b and c"."""
    *others, last = items
    pieces = [piece for item in others for piece in (*item, ", ")]
    return [*pieces[:-1], " and ", *last] if others else last


def bibliography(manifest: dict[str, Any], others: Iterable[Mapping[str, Any]]) -> str:
    """BibTeX for the components of a run and for `others`, each entry once."""
    used = [each for kind in manifest.get("components", {}).values() for each in kind.values()]
    entries = {key: entry for each in (*used, *others) for key, entry in _entries(each).items()}
    return "".join(f"{entry}\n\n" for entry in entries.values())


def _entries(component: Mapping[str, Any]) -> dict[str, str]:
    """The BibTeX entries of a component's citation, by key."""
    parts = _ENTRY.split(component.get("citation") or "")[1:]
    return {
        key: (opening + rest).strip()
        for opening, key, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    }
