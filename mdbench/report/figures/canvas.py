"""Placing things on a figure by inches, under a heading that carries its marks.

A layout engine would draw each figure once more, and could not promise that labels stay apart.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mdbench.drawing import wrap
from mdbench.report.marks import MEANINGS, Marks

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LINE = 0.135
"""The height of a line of small text, in inches."""
CHARACTER = 0.064
"""A generous mean width of a character of small text, in inches."""
SMALL = 7
MARK_COLOUR = "#9c3d00"


@dataclass(frozen=True)
class Heading:
    title: str
    caveats: str

    @classmethod
    def of(cls, title: str, marks: Marks, width: float) -> Heading:
        room = int(width / CHARACTER) - 4
        shared = [f"{mark.upper()}: {MEANINGS[mark]}." for mark in marks.shared]
        caveats = "\n".join(wrap(text, room, lines=4) for text in (*shared, *marks.notes))
        return cls(wrap(title, room * 2 // 3, lines=3), caveats)

    @property
    def height(self) -> float:
        return self._title_height + LINE * len(self.caveats.splitlines())

    @property
    def _title_height(self) -> float:
        return 0.12 + 0.17 * len(self.title.splitlines())

    def paint(self, figure: Figure) -> None:
        figure.text(*at(figure, 0.1, 0.08), self.title, va="top", size=10)
        place = at(figure, 0.1, self._title_height)
        figure.text(*place, self.caveats, va="top", size=SMALL, color=MARK_COLOUR)


def at(figure: Figure, left: float, top: float) -> tuple[float, float]:
    """Figure coordinates of a point given in inches from the top left corner."""
    return left / figure.get_figwidth(), 1 - top / figure.get_figheight()


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    x, y = at(figure, left, top + height)
    return figure.add_axes((x, y, width / figure.get_figwidth(), height / figure.get_figheight()))


def method_label(model: str, marks: Marks, width: int) -> str:
    """The model on a line or two, with its marks under it."""
    return "\n".join([wrap(model, width), *(f"({mark})" for mark in marks.of(model))])
