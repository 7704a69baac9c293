"""How the answers name methods, gaps and tests."""

from collections.abc import Callable, Sequence

from mdbench.core.text import joined
from mdbench.report.table_parts import p_value
from mdbench.results.uncertainty import LEVEL

_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


class ModelNames:
    """Names models in a run of sentences, with their marks at the first mention only."""

    def __init__(self, with_marks: Callable[[str], str], most: int = 4) -> None:
        self._with_marks, self._most = with_marks, most
        self._introduced: set[str] = set()

    def __call__(self, *models: str) -> str:
        shown = models[: self._most]
        named = [m if m in self._introduced else self._with_marks(m) for m in shown]
        self._introduced.update(shown)
        if len(models) > len(shown):
            named.append(f"{len(models) - len(shown)} more")
        return joined(named)


def significance(p: float) -> str:
    return f"is {'significant' if p < LEVEL else 'not significant'} ({p_value(p)})"


def gap_text(difference: float) -> str:
    return f"{abs(difference):.4f}" if abs(difference) >= 0.00005 else "under 0.0001"


def place_text(own: float, figures: Sequence[float]) -> str:
    """Such as "3rd of 19". `figures` has those of all models, and higher is better."""
    place = 1 + sum(figure > own for figure in figures)
    suffix = "th" if place % 100 in (11, 12, 13) else _SUFFIXES.get(place % 10, "th")
    shared = "joint " if figures.count(own) > 1 else ""
    return f"{shared}{place}{suffix} of {len(figures)}"
