"""A prediction as tables in a terminal."""

from rich.console import Console
from rich.table import Column, Table

from mdbench.prediction.result import Prediction

_SHORT = 16
"""Columns no wider than this stay on one line in a narrow terminal."""


def print_prediction(found: Prediction) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(_printable(found.title), style="bold", soft_wrap=True)
    if found.candidates.empty:
        console.print("Every pair is known already. Add --include-known to rank those.")
    for query, rows in found.lists(numbered=True):
        shown = rows.assign(score=rows["score"].map("{:.4g}".format))
        if "pmids" in shown:
            shown["pmids"] = shown["pmids"].map(_latest)
        columns = (
            Column(
                name.replace(" ", "\n"),
                justify="right" if name in ("rank", "score") else "left",
                overflow="fold",
                no_wrap=shown[name].astype(str).str.len().max() <= _SHORT,
            )
            for name in shown.columns
        )
        table = Table(*columns, box=None, pad_edge=False, padding=(0, 0, 0, 1))
        for row in shown.itertuples(index=False):
            table.add_row(*map(_printable, row))
        console.print(f"\n{_printable(query)}", style="bold")
        console.print(table)
        for sentence in found.sentences(query):
            console.print(_printable(sentence), soft_wrap=True)
    console.print()
    if found.sources:
        key = ", ".join(f"{number} {name}" for number, name in enumerate(found.sources, start=1))
        console.print(f"Sources: {key}.", soft_wrap=True)
    for note in found.notes:
        console.print(_printable(note), style="dim", soft_wrap=True)


def _latest(pmids: str) -> str:
    *earlier, latest = pmids.split() or [""]
    return f"{latest} +{len(earlier)}" if earlier else latest


def _printable(value: object) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(value))
