"""Results as the commands print them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

import pandas as pd

from mdbench.drawing.table import Datum, Table, marked, number
from mdbench.drawing.terminal import say, show, terminal_width, wrapped
from mdbench.report.comparison import comparisons, grouped
from mdbench.report.comparison_tables import leaderboard
from mdbench.report.explanations import matched_meaning
from mdbench.report.run_tables import cell_counts, problems
from mdbench.results.results import Results

_FIGURE_WIDTH = len("0.0000 ±0.0000  ")


def print_results(results: Results) -> None:
    """A table of means and SDs for each comparison, then what failed or was skipped."""
    found = comparisons(results)
    for comparison in found:
        colour = "yellow" if comparison.leaks else None
        say(wrapped(marked(comparison.title, comparison.marks.shared)), colour, bold=True)
        board = leaderboard(comparison)
        marks = dict.fromkeys(mark for row in board.rows for mark in row[0].marks)
        # Written out, marks would wrap the labels of an 80-column table.
        signs = dict(zip(marks, chain("*†‡§", (f"[{n}]" for n in count(5))), strict=False))
        for table in _side_by_side(board, signs):
            show(table)
        for line in (*(f"{sign} {mark}" for mark, sign in signs.items()), *comparison.marks.notes):
            say(wrapped(line))
        say()
    for label in {comparison.matched_metric for comparison in found} - {""}:
        say(wrapped(matched_meaning(label)))
    for row in problems(results).rows:
        status, *place, models, metrics, reason = (datum.text for datum in row)
        what = models if metrics == "all" else f"{metrics} of {models}"
        colour = "red" if status == "failed" else "yellow"
        say(wrapped(f"{status} {what} on {' · '.join(place)}: {reason}"), colour)
    if not results.table.empty:
        say(cell_counts(results))


def print_changes(changes: pd.DataFrame, settings: list[str]) -> None:
    """The rows of `compare` that are not the same, then the settings that differ."""
    changed = changes[changes["change"] != "same"]
    for place, rows in grouped(changed, ["dataset", "protocol", "similarity"]).items():
        say(" · ".join(place), bold=True)
        cells = [
            [
                Datum(row.model, marks=list(filter(None, row.marks.split(", ")))),
                Datum(row.metric),
                number(row.before),
                number(row.after),
                Datum(f"{row.difference:+.6f}" if row.change == "moved" else row.change, 0),
            ]
            for row in rows
        ]
        show(Table("", "", ["model", "metric", "before", "after", "change"], cells))
        for note in dict.fromkeys(row.note for row in rows if row.note):
            say(f"Note: {note}")
        say()
    for setting in settings:
        say(f"Changed: {setting}")
    say(f"{len(changed)} of {len(changes)} figures changed.")


def _side_by_side(board: Table, signs: dict[str, str]) -> Iterator[Table]:
    """The leaderboard, cut into as many tables as it takes to keep each figure on one line."""
    labels = [row[0].text + "".join(signs[mark] for mark in row[0].marks) for row in board.rows]
    width = terminal_width()
    fitting = max(1, (width - min(max(map(len, labels), default=0), width // 2)) // _FIGURE_WIDTH)
    for start in range(1, len(board.headings), fitting):
        shown = slice(start, start + fitting)
        rows = [
            [
                Datum(label),
                *(each._replace(text=each.text.replace("± ", "±")) for each in row[shown]),
            ]
            for label, row in zip(labels, board.rows, strict=True)
        ]
        yield replace(board, headings=["model", *board.headings[shown]], rows=rows)
