"""Results as the commands print them."""

from collections.abc import Iterator
from itertools import chain, count

import pandas as pd
import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from mdbench.report.comparison import comparisons, grouped
from mdbench.report.comparison_tables import leaderboard
from mdbench.report.marks import marked
from mdbench.report.run_tables import cell_counts, problems
from mdbench.report.table import Datum, Table, number
from mdbench.results.results import Results

_FIGURE_WIDTH = len("0.0000 ±0.0000  ")


def print_results(results: Results, console: Console | None = None) -> None:
    """A table of means and SDs for each comparison, then what failed or was skipped."""
    console = console or Console()
    for comparison in comparisons(results):
        style = "bold yellow" if comparison.leaks else "bold"
        console.print(_plain(marked(comparison.title, comparison.marks.shared), style))
        board = leaderboard(comparison)
        marks = dict.fromkeys(mark for row in board.rows for mark in row[0].marks)
        # Written out, marks would wrap the labels of an 80-column table.
        signs = dict(zip(marks, chain("*†‡§", (f"[{n}]" for n in count(5))), strict=False))
        for table in _tables(board, signs, console.width):
            console.print(table)
        for mark, sign in signs.items():
            console.print(_plain(f"{sign} {mark}"))
        for note in comparison.marks.notes:
            console.print(_plain(note))
        console.print()
    for row in problems(results).rows:
        status, *place, models, metrics, reason = (datum.text for datum in row)
        what = models if metrics == "all" else f"{metrics} of {models}"
        heading = _plain(status, "bold red" if status == "failed" else "yellow")
        console.print(heading, _plain(f"{what} on {' · '.join(place)}: {reason}"))
    if not results.table.empty:
        console.print(_plain(cell_counts(results)))


def print_changes(changes: pd.DataFrame, settings: list[str]) -> None:
    """The rows of `compare` that are not the same, then the settings that differ."""
    console = Console()
    changed = changes[changes["change"] != "same"]
    for place, rows in grouped(changed, ["dataset", "protocol", "similarity"]).items():
        console.print(_plain(" · ".join(place), "bold"))
        table = _compact_table()
        for heading in ("model", "metric"):
            table.add_column(heading, overflow="fold")
        for heading in ("before", "after", "change"):
            table.add_column(heading, justify="right", no_wrap=True)
        for row in rows:
            model = marked(row.model, filter(None, row.marks.split(", ")))
            change = f"{row.difference:+.6f}" if row.change == "moved" else row.change
            texts = model, row.metric, number(row.before).text, number(row.after).text, change
            table.add_row(*map(_plain, texts))
        console.print(table)
        for note in dict.fromkeys(row.note for row in rows if row.note):
            console.print(_plain(f"Note: {note}"))
        console.print()
    for setting in settings:
        console.print(_plain(f"Changed: {setting}"))
    console.print(_plain(f"{len(changed)} of {len(changes)} figures changed."))


def _plain(text: str, style: str = "") -> Text:
    """`text` with no markup read into it, and no control character that a terminal would obey."""
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in text), style)


def _compact_table() -> rich.table.Table:
    return rich.table.Table(
        box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False
    )


def _tables(board: Table, signs: dict[str, str], width: int) -> Iterator[rich.table.Table]:
    """The leaderboard, cut into as many tables as it takes to keep each figure on one line."""
    labels = [row[0].text + "".join(signs[mark] for mark in row[0].marks) for row in board.rows]
    fitting = max(1, (width - min(max(map(len, labels), default=0), width // 2)) // _FIGURE_WIDTH)
    for start in range(1, len(board.headings), fitting):
        shown = slice(start, start + fitting)
        table = _compact_table()
        table.add_column("model", overflow="fold")
        for heading in board.headings[shown]:
            table.add_column(
                _plain(heading), justify="right", overflow="fold", width=_FIGURE_WIDTH - 2
            )
        for label, row in zip(labels, board.rows, strict=True):
            table.add_row(_plain(label), *map(_figure, row[shown]))
        yield table


def _figure(datum: Datum) -> Text:
    return _plain(datum.text.replace("± ", "±"), "bold" if datum.best else "")
