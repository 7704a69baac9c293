"""Placing things on a figure by inches, and saving it with its caption.

A layout engine would draw each figure once more, and could not promise that labels stay apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from mdbench.drawing import draw, wrap
from mdbench.drawing.font import font_for
from mdbench.drawing.table import LEAKS, marked
from mdbench.report.comparison import Comparison
from mdbench.report.latex_text import latex_label, latex_text
from mdbench.report.marks import Marks, meaning

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLUMN, PAGE = 3.05, 6.25
"""The widths of figures, in inches. Journals' are no narrower, so no text is scaled down."""
LINE = 0.135
"""The height of a line of small text, in inches."""
CHARACTER = 0.064
"""A generous mean width of a character of small text, in inches."""
CAPITAL = 0.072
"""Likewise, in the name of a method, which is mostly capitals."""
SMALL = 7
MARK_COLOUR = "#9c3d00"
Place = tuple[float, float]
"""Inches from the left and from the top."""


class Caption(NamedTuple):
    """A figure holds its plot alone. All this goes into a file beside it."""

    title: str
    marks: Marks
    left_out: str = ""

    @property
    def top(self) -> float:
        """Where the plot may start. A figure that leaks says so, wherever it is pasted."""
        return 0.2 if LEAKS in self.marks.shared else 0.05

    def saved(
        self,
        stem: str,
        about: str,
        paint: Callable[[Figure], None],
        size: tuple[float, float],
        formats: Sequence[str] = ("svg", "pdf", "png"),
    ) -> dict[str, bytes]:
        def with_mark(figure: Figure) -> None:
            paint(figure)
            if LEAKS in self.marks.shared:
                write(
                    figure, (size[0] - 0.05, 0.14), LEAKS.upper(), 8, color=MARK_COLOUR, ha="right"
                )

        caveats = [*(f"{meaning(mark)}." for mark in self.marks.shared), *self.marks.notes]
        text = " ".join(
            [f"{marked(self.title, self.marks.shared)}.", about, *caveats, self.left_out]
        )
        caption = f"\\caption{{{latex_text(text.strip())}}}\\label{{{latex_label('fig', stem)}}}\n"
        files = draw(stem, with_mark, size, layout=False, formats=formats)
        return files | {f"{stem}.caption.tex": caption.encode()}


def caption_of(comparison: Comparison) -> Caption:
    return Caption(comparison.title, comparison.marks, comparison.left_out)


def at(figure: Figure, left: float, top: float) -> tuple[float, float]:
    """Figure coordinates of a point given in inches from the top left corner."""
    return left / figure.get_figwidth(), 1 - top / figure.get_figheight()


def write(figure: Figure, place: Place, text: str, size: float = SMALL, **style: Any) -> None:
    """`place` is on the first line's baseline."""
    left, top = place
    for index, line in enumerate(text.splitlines()):
        x, y = at(figure, left, top + index * LINE * size / SMALL)
        figure.text(x, y, line, fontproperties=font_for(line, size), **style)


def stroke(figure: Figure, places: Iterable[Place], **style: Any) -> None:
    """A line through `places`, with a gap wherever a place is NaN."""
    from matplotlib.lines import Line2D

    x, y = zip(*(at(figure, *place) for place in places), strict=True)
    figure.add_artist(Line2D(x, y, **{"markeredgewidth": 0, **style}))


def text_height(text: str) -> float:
    return LINE * len(text.splitlines())


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    x, y = at(figure, left, top + height)
    return figure.add_axes((x, y, width / figure.get_figwidth(), height / figure.get_figheight()))


def method_label(model: str, marks: Iterable[str], width: int) -> str:
    """The model on a line or two, with its marks under it."""
    return "\n".join([wrap(model, width), *(f"({mark})" for mark in marks)])
