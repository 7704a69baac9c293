"""Saving a figure as SVG, PDF and PNG. The same drawing gives the same bytes."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from mdbench.core.text import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SETTINGS: dict[str, Any] = {
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 8,
    "figure.dpi": 150,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8,
    "grid.color": "#e5e5e5",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # Many journals refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "mdbench",
    "text.parse_math": False,  # A label such as $x$ is text.
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
}
_WITHOUT_DATE: dict[str, dict[str, None]] = {
    "png": {},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


def draw(
    name: str,
    paint: Callable[[Figure], object],
    size: tuple[float, float],
    *,
    layout: bool = True,
    formats: Sequence[str] = ("svg", "pdf", "png"),
) -> dict[str, bytes]:
    """`name`.svg, .pdf and .png of what `paint` puts on a new figure of `size` inches.

    Text is never read as mathematics, so a log axis needs a plain tick formatter. With
    `layout=False`, `paint` places its own axes, which saves a pass over the figure.
    """
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(_SETTINGS, after_reset=True), warnings.catch_warnings():
        # The SVG keeps such a character, and the other formats show a box.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=size, layout="constrained" if layout else None)
        paint(figure)
        files = {}
        for suffix in _WITHOUT_DATE:
            if suffix in formats:
                files[f"{name}.{suffix}"] = _saved(figure, suffix)
                figure.set_layout_engine(None)  # Keeps the layout that the first settled on.
    return files


def wrap(text: str, width: int, lines: int = 2) -> str:
    """`text` on at most `lines` lines of `width` characters. One too long loses its middle."""
    text = one_line(text)
    if len(wrapped := textwrap.wrap(text, width)) <= lines:
        return "\n".join(wrapped)
    if len(text) > (room := width * lines):
        text = f"{text[: room // 2]}…{text[room // 2 + 1 - room :]}"
    return "\n".join(text[start : start + width] for start in range(0, len(text), width))


def _saved(figure: Figure, suffix: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=suffix, metadata=_WITHOUT_DATE[suffix])
    return content.getvalue()
