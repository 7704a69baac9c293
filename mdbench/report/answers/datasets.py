"""What holds across datasets."""

import math
from collections.abc import Iterator

from mdbench.core.text import joined
from mdbench.report.answers.gaps import ModelNames, place_text
from mdbench.report.comparison import Comparison
from mdbench.report.marks import Marks, Row
from mdbench.report.run_tables import critical_difference
from mdbench.report.table_parts import p_value


def datasets_answer(ranks: list[Row], parts: list[Comparison], marks: Marks) -> Iterator[str]:
    """`ranks` holds the rows of one recipe and protocol, and `parts` its comparisons."""
    first, names = ranks[0], ModelNames(marks.label)
    rows = sorted((row for row in ranks if row.metric == first.metric), key=lambda r: r.mean_rank)
    places = {row.model: row.mean_rank for row in rows}
    best, gap = rows[0].mean_rank, critical_difference(first)
    leaders = [model for model, place in places.items() if place == best]
    yield (
        f"Best mean rank by {first.metric} on {first.datasets} datasets: {names(*leaders)}, "
        f"{best:.2f} of {len(rows)}."
    )
    friedman = f"Friedman {p_value(first.friedman_p)}"
    if math.isinf(gap):
        yield f"No gap in rank is significant ({friedman})."
    else:
        beaten = [model for model, place in places.items() if place - best >= gap]
        whom = names(*beaten) if beaten else "no other model"
        yield f"That is significantly ahead of {whom} ({friedman}, critical difference {gap:.2f})."
    floors = [label for part in parts for label in part.floors.values()]
    for model in dict.fromkeys([parts[0].focus, *floors]):
        if model in places and model not in leaders:
            place = place_text(-places[model], [-each for each in places.values()])
            yield f"{names(model)} is {place}, with a mean rank of {places[model]:.2f}."
    wins: dict[str, list[str]] = {}
    for part in parts:
        ranked = part.ranked(first.metric)
        for row in (row for row in ranked if row.mean == ranked[0].mean):
            wins.setdefault(row.model, []).append(part.dataset)
    yield " ".join(f"Best on {joined(where)}: {names(model)}." for model, where in wins.items())
    everyone = dict.fromkeys(row.model for part in parts for row in part.ranked(first.metric))
    if unranked := [model for model in everyone if model not in places]:
        yield f"Not ranked, for want of a figure on every dataset: {names(*unranked)}."
