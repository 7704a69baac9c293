"""The one way to the terminal. Users' text is never markup, and never a control sequence."""

from collections.abc import Collection, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from mdbench.core.text import printable

Styled = object | tuple[str, str]
"""Anything that has a text, or a text and its style."""

_SHORT = 16
"""Columns no wider than this stay on one line in a narrow terminal."""


class Printer:
    def __init__(self, stderr: bool = False, console: Console | None = None) -> None:
        self._console = console or Console(stderr=stderr)

    @property
    def width(self) -> int:
        return self._console.width

    def line(self, *parts: Styled) -> None:
        self._console.print(*map(_text, parts), soft_wrap=True)

    def table(
        self, headings: Sequence[str], rows: Iterable[Sequence[Styled]], right: Collection[str] = ()
    ) -> None:
        """The columns whose headings are in `right` are set to the right."""
        texts = [[_text(value) for value in row] for row in rows]
        columns = (
            Column(
                _text(heading),
                justify="right" if heading in right else "left",
                overflow="fold",
                no_wrap=max((len(row[index]) for row in texts), default=0) <= _SHORT
                and len(heading) <= _SHORT,
            )
            for index, heading in enumerate(headings)
        )
        table = Table(
            *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False
        )
        for row in texts:
            table.add_row(*row)
        self._console.print(table)


def _text(value: Styled) -> Text:
    text, style = value if isinstance(value, tuple) else (value, "")
    return Text("\n".join(map(printable, str(text).split("\n"))), style)
