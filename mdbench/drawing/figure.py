"""Saving a figure as SVG, PDF and PNG. The same drawing gives the same bytes."""

from __future__ import annotations

import io
import re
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
_SVG_METADATA = ("Creator", "Date", "Format", "Type")
_SVG_FONT = b"font-family: 'DejaVu Sans', 'Verdana', 'Arial', sans-serif"
_PNG_COLOURS = 128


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
        for suffix, save in (("png", _png), ("svg", _svg), ("pdf", _pdf)):
            if suffix in formats:
                files[f"{name}.{suffix}"] = save(figure)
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


def _svg(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="svg", metadata=dict.fromkeys(_SVG_METADATA))
    return _compact(content.getvalue())


def _pdf(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="pdf", metadata={"CreationDate": None})
    return content.getvalue()


def _png(figure: Figure) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    content = io.BytesIO()
    palette = image.quantize(_PNG_COLOURS, Image.Quantize.FASTOCTREE)
    # The quantiser averages white with the palest pixels, which would tint the background.
    palette.putpalette([255 if level > 251 else level for level in palette.getpalette() or ()])
    palette.save(content, "png", optimize=True, dpi=(figure.dpi, figure.dpi))
    return content.getvalue()


def _compact(svg: bytes) -> bytes:
    """The same picture in fewer bytes. Only tags change: text has its < escaped."""

    def shorten(match: re.Match[bytes]) -> bytes:
        tag = re.sub(rb'(?<=^<g) id="[^"]*"| transform="rotate\(-0 [^"]*"', b"", match[0])
        tag = tag.replace(b"; " + _SVG_FONT, b"").replace(b" \n", b" ")
        return re.sub(rb' [dxy]="[^"]*"', _to_hundredths, tag)

    svg = re.sub(rb"<(?:g|path|text|use)\b[^>]*>", shorten, svg)
    svg = svg.replace(b"<svg ", b'<svg style="' + _SVG_FONT + b'" ', 1)
    return re.sub(rb">\n *<", b"><", svg)


def _to_hundredths(coordinates: re.Match[bytes]) -> bytes:
    return re.sub(rb"(\.\d\d)\d+", rb"\1", coordinates[0])
