"""A prediction as tables in a terminal."""

import math

from mdbench.drawing.table import Table
from mdbench.drawing.terminal import say, show
from mdbench.prediction.result import Prediction


def print_prediction(found: Prediction) -> None:
    say(found.title, bold=True)
    if found.candidates.empty:
        say("Every pair is known already. Add --include-known to rank those.")
    for query, rows in found.lists(numbered=True):
        if "pmids" in rows:
            rows["pmids"] = rows["pmids"].map(_latest)
        say(f"\n{query}", bold=True)
        # Some models' scores are all tiny, and still need four digits that tell them apart.
        largest = rows["score"].abs().max()
        show(Table.of(rows, digits=3 - math.floor(math.log10(largest)) if 0 < largest < 1 else 4))
        for sentence in found.sentences(query):
            say(sentence)
    say()
    if found.sources:
        key = ", ".join(f"{number} {name}" for number, name in enumerate(found.sources, start=1))
        say(f"Sources: {key}.")
    for note in found.notes:
        say(note)


def _latest(pmids: str) -> str:
    *earlier, latest = pmids.split() or [""]
    return f"{latest} +{len(earlier)}" if earlier else latest
