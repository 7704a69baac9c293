"""Placing things on a figure by inches, under a heading that carries its marks.

A layout engine would draw each figure once more, and could not promise that labels stay apart.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mdbench.drawing import wrap
from mdbench.drawing.font import font_for
from mdbench.report.marks import MEANINGS, Marks

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLUMN = 3.5
"""The width of a journal's column, in inches: 89 mm."""
LINE = 0.135
"""The height of a line of small text, in inches."""
CHARACTER = 0.064
"""A generous mean width of a character of small text, in inches."""
SMALL = 7
MARK_COLOUR = "#9c3d00"
Place = tuple[float, float]
"""Inches from the left and from the top."""


@dataclass(frozen=True)
class Heading:
    title: str
    caveats: str

    @classmethod
    def of(cls, title: str, marks: Marks, width: float) -> Heading:
        room = int(width / CHARACTER) - 2
        shared = [f"{mark.upper()}: {MEANINGS[mark]}." for mark in marks.shared]
        caveats = "\n".join(wrap(text, room, lines=6) for text in (*shared, *marks.notes))
        return cls(wrap(title, room * 3 // 4, lines=3), caveats)

    @property
    def height(self) -> float:
        return self._title_height + text_height(self.caveats)

    @property
    def _title_height(self) -> float:
        return 0.08 + 0.17 * len(self.title.splitlines())

    def paint(self, figure: Figure) -> None:
        write(figure, (0.1, 0.19), self.title, size=9)
        write(figure, (0.1, self._title_height + 0.1), self.caveats, color=MARK_COLOUR)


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
    figure.add_artist(Line2D(x, y, markeredgewidth=0, **style))


def text_height(text: str) -> float:
    return LINE * len(text.splitlines())


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    x, y = at(figure, left, top + height)
    return figure.add_axes((x, y, width / figure.get_figwidth(), height / figure.get_figheight()))


def method_label(model: str, marks: Iterable[str], width: int) -> str:
    """The model on a line or two, with its marks under it."""
    return "\n".join([wrap(model, width), *(f"({mark})" for mark in marks)])
