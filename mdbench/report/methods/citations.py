"""Text with citations in it, and the references."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mdbench.report.printed_settings import without_folders

_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([^\s,{}\\%#~]+)\s*,)", re.MULTILINE)


@dataclass(frozen=True)
class Cite:
    keys: tuple[str, ...]


Piece = str | Cite


def methods_text(
    paragraphs: list[list[Piece]],
    escape: Callable[[str], str] = str,
    cite: Callable[[tuple[str, ...]], str] = lambda keys: f" [{', '.join(keys)}]",
) -> str:
    """A blank line parts the paragraphs. No absolute path gets through, even in a label."""

    def text(piece: Piece) -> str:
        return escape(without_folders(piece)) if isinstance(piece, str) else cite(piece.keys)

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
