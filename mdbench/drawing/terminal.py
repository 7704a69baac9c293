"""The one way to the terminal. Users' text is never markup, and never a control sequence."""

import shutil
import sys
import textwrap

import click

from mdbench.core.text import printable
from mdbench.drawing.table import Table

_SHORT = 16
"""Columns no wider than this stay on one line in a narrow terminal."""


def say(
    text: object = "", colour: str | None = None, bold: bool = False, err: bool = False
) -> None:
    lines = "\n".join(map(printable, str(text).split("\n")))
    click.echo(
        click.style(lines, fg=colour, bold=bold or None) if colour or bold else lines, err=err
    )


def wrapped(text: str) -> str:
    """Prose, broken between words to fit the terminal."""
    return "\n".join(textwrap.fill(line, terminal_width()) for line in text.split("\n"))


def show(table: Table) -> None:
    import rich.table
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    def column(index: int) -> rich.table.Column:
        texts = [*table.headings[index].split(), *(row[index].marked_text for row in table.rows)]
        width = max((cell_len(_shown(text)) for text in texts), default=0)
        return rich.table.Column(
            Text(_shown(table.headings[index])),
            justify="right" if table.numeric[index] else "left",
            overflow="fold",
            width=width if width <= _SHORT else None,
        )

    columns = map(column, range(len(table.headings)))
    shown = rich.table.Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False
    )
    for row in table.rows:
        shown.add_row(
            *(Text(_shown(each.marked_text), "bold" if each.best else "") for each in row)
        )
    Console(width=terminal_width()).print(shown)


def terminal_width() -> int:
    return shutil.get_terminal_size().columns


def _shown(text: str) -> str:
    """With an escape for each letter that the output's encoding lacks, so that columns line up."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)
