"""One table or figure of a paper, as Markdown, with a mark for each thing that it reports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mdbench import markdown_text

REPRODUCED, MISSED, NOT_COMPARABLE = "reproduced", "missed", "not comparable"
BY_VARIANT = "met by a degraded variant"


class Finding(NamedTuple):
    what: str
    published: object
    measured: object
    mark: str
    cause: str = ""


def held(holds: object) -> str:
    return REPRODUCED if holds else MISSED


def cell(value: object) -> str:
    return f"{value:.4f}" if isinstance(value, float) else markdown_text(value)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """`header` and `rows` are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


@dataclass
class Section:
    blocks: list[str] = field(default_factory=list)
    marks: Counter[str] = field(default_factory=Counter)

    def say(self, markdown: str) -> None:
        self.blocks.append(markdown)

    def plain_table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.say(table(header, ([*map(cell, row)] for row in rows)))

    def findings(self, findings: Sequence[Finding]) -> None:
        """A table of `findings`, with each distinct cause given once below it."""
        rows, causes = [], list[str]()
        for *values, mark, cause in findings:
            note = ""
            if mark == MISSED or (cause and mark != REPRODUCED):
                cause = cause or "The cause is not known."
                causes += [cause] * (cause not in causes)
                note = f" ({causes.index(cause) + 1})"
            rows.append([*map(cell, values), self._counted(mark) + note])
        self.say(table(["", "published", "measured", "mark"], rows))
        if causes:
            self.say("\n".join(f"{n}. {markdown_text(each)}" for n, each in enumerate(causes, 1)))

    def compared(self, published: float, measured: float, tolerance: float) -> str:
        """One cell of a wide table, in bold if it is a miss."""
        mark = held(abs(measured - published) <= tolerance)
        self.marks[mark] += 1
        text = f"{cell(published)} / {cell(measured)}"
        return text if mark == REPRODUCED else f"**{text}**"

    def tally(self) -> str:
        order = (REPRODUCED, BY_VARIANT, MISSED, NOT_COMPARABLE)
        return ", ".join(f"{self.marks[mark]} {mark}" for mark in order if self.marks[mark])

    def _counted(self, mark: str) -> str:
        self.marks[mark] += 1
        return f"**{mark}**" if mark == MISSED else mark
