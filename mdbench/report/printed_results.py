"""Results as the commands print them."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from mdbench.drawing.table import Datum, Table, marked, number
from mdbench.drawing.terminal import say, show, terminal_width, wrapped
from mdbench.report.ablation import ablation_table
from mdbench.report.answer import three_lines
from mdbench.report.classification_table import threshold_tables
from mdbench.report.comparison import Comparison, comparisons, grouped
from mdbench.report.comparison_tables import SECONDS, leaderboard, seed_spread
from mdbench.report.marks import MATCHED, OPTIMISTIC, counted, meaning, signs_for
from mdbench.report.overview import Overview, has_overview
from mdbench.report.run_tables import cell_counts, problems
from mdbench.report.selection import with_optimism_named
from mdbench.results.from_manifest import coverage_sentences, nouns_of
from mdbench.results.results import Results

_GAP = 2
"""Between the columns of a table."""
_MOST_SKIPS = 8


def print_results(results: Results) -> None:
    """The figures of each comparison, then the overall answer and what failed or was skipped."""
    results = with_optimism_named(results)
    found = comparisons(results)
    variants = grouped(results.ablations, ["dataset", "reference_similarity", "protocol"])
    for comparison in found:
        own = None if comparison.grid else variants.get(comparison.key)
        _print_comparison(comparison, [ablation_table(comparison, found, own)] if own else [])
    without_grids = [comparison for comparison in found if not comparison.grid]
    if has_overview(without_grids):
        say(wrapped(Overview(without_grids).sentence()), bold=True)
        say()
    for label in {comparison.matched_metric for comparison in found} - {""}:
        say(wrapped(f"{label} is {nouns_of(results.manifest).worded(MATCHED)}."))
    if results.table["optimistic"].any():
        say(wrapped(f"{meaning(OPTIMISTIC)}."))
    for sentence in coverage_sentences(results.manifest):
        say(wrapped(sentence))
    stopped = problems(results).rows
    shown = sum(row[0].text == "failed" for row in stopped) + _MOST_SKIPS
    for row in stopped[:shown]:
        status, *place, models, metrics, reason = (datum.text for datum in row)
        what = models if metrics == "all" else f"{metrics} of {models}"
        colour = "red" if status == "failed" else "yellow"
        say(wrapped(f"{status} {what} on {' · '.join(place)}: {reason}"), colour)
    if stopped[shown:]:
        say(f"The report gives {counted(len(stopped[shown:]), 'more skip')}.", "yellow")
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


def _print_comparison(comparison: Comparison, ablation: list[Table]) -> None:
    colour = "yellow" if comparison.leaks else None
    say(wrapped(marked(comparison.title, comparison.marks.shared)), colour, bold=True)
    board = leaderboard(comparison)
    further = [*threshold_tables(comparison, []), *ablation]
    # Written out, marks would wrap the labels of an 80-column table.
    signs = signs_for(
        mark for table in (board, *further) for row in table.rows for mark in row[0].marks
    )
    for table in (board, *further, seed_spread(comparison)):
        if table.rows and table is not board:
            say(wrapped(marked(table.name, table.marks)), colour, bold=True)
        for part in _fitted(table, signs):
            show(part)
    tests = dict.fromkeys(sign for table in (board, *further) for sign in table.signs)
    key = [f"{sign} {mark}" for mark, sign in signs.items()]
    key += [f"{sign.plain} {sign.meaning}" for sign in tests]
    for line in (*key, *comparison.marks.notes):
        say(wrapped(line))
    for line in three_lines(comparison):
        say(wrapped(line), bold=True)
    say()


def _fitted(table: Table, signs: dict[str, str]) -> Iterator[Table]:
    """`table`, cut into several if it is wider than the terminal."""
    if not table.rows:
        return
    kept = [
        index
        for index, name in enumerate(table.headings)
        if name not in (SECONDS, "threshold", "what differs")
    ]
    rows = [
        [
            Datum(row[0].text + "".join(signs[mark] for mark in row[0].marks)),
            *(_signed(row[index]) for index in kept[1:]),
        ]
        for row in table.rows
    ]
    yield from _cut(replace(table, headings=[table.headings[index] for index in kept], rows=rows))


def _signed(datum: Datum) -> Datum:
    """Short enough for five metrics in 80 columns. The sign goes first, to keep digits in line."""
    text = datum.text
    if datum.std_text:
        text += "±" + f"{datum.std:.3f}".removeprefix("0")
    return datum._replace(text=datum.sign.plain + text if datum.sign else text)


def _cut(table: Table) -> Iterator[Table]:
    """As many tables as it takes to keep each figure on one line. Each has the labels."""
    widths = [
        max(map(len, [*heading.split(), *(row[index].text for row in table.rows)]))
        for index, heading in enumerate(table.headings)
    ]
    room = terminal_width() - min(widths[0], terminal_width() // 2)
    groups: list[list[int]] = []
    used = room
    for index, width in enumerate(widths[1:], start=1):
        if used + width + _GAP > room:
            groups.append([0])
            used = 0
        groups[-1].append(index)
        used += width + _GAP
    for group in groups:
        rows = [[row[index] for index in group] for row in table.rows]
        yield replace(table, headings=[table.headings[index] for index in group], rows=rows)
