"""One colour-blind-safe style per method."""

from collections.abc import Iterable
from dataclasses import dataclass

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288")
"""Okabe and Ito's palette less its pale yellow and its black, with Paul Tol's indigo."""

_DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.5), (5, 1.2, 1, 1.2), (2, 2), (8, 1.5))
_MARKERS = ("o", "s", "^", "D", "v", "P", "<", ">")


@dataclass(frozen=True)
class Style:
    """`axes.plot(x, y, color=style.colour, dashes=style.dashes, marker=style.marker)`."""

    colour: str
    dashes: tuple[float, ...]
    marker: str
    width: float = 1.2
    """Of the line, in points."""


_FLOORS = {
    "degree": Style("#000000", (1, 1.5), "X"),
    "paper-count": Style("#777777", (1, 1.5), "d"),
}


def method_styles(labels: Iterable[str]) -> dict[str, Style]:
    """Styles in the order of `labels`. Dashes tell apart the methods that share a colour."""
    methods = [label for label in dict.fromkeys(labels) if label not in _FLOORS]
    return _FLOORS | {
        label: Style(
            COLOURS[index % len(COLOURS)],
            _DASHES[index // len(COLOURS) % len(_DASHES)],
            _MARKERS[index % len(_MARKERS)],
        )
        for index, label in enumerate(methods)
    }
