"""The table of top candidates that ends most papers, with its evidence."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mdbench import STRONG_WEIGHTS, csv_bytes
from mdbench.drawing import COLOURS, draw, wrap
from mdbench_plugins.analyses.followup.study import CandidateStudy

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from mdbench import Prediction

_OUTCOMES = {
    "known": "known pairs",
    "hidden": "hidden pairs found",
    "confirmed": "confirmed by any evidence,\nof those not trained on",
    "strong": "by a causal report\nor a focused study",
}


class CaseStudy(CandidateStudy):
    """The top candidates for some diseases, checked against databases that were not trained on.

    The confirmed count stands beside that of `degree` and of chance, because well-studied miRNAs
    are confirmed for nearly every cancer.
    """

    name = "case-study"

    sources: tuple[str, ...] | None = None
    """By default all of dbdemc, mircancer, mir2disease, hmdd3.2, hmdd4-subset and hmdd4-recent."""
    back_test: bool = True
    """Fit again on the earlier papers, and count the candidates that were reported later."""

    def run(self, seed: int) -> Mapping[str, bytes]:
        found = self.ranked(seed, self.sources, back_test=self.back_test)
        counts = _bars(found)
        chart = {}
        if len(counts):
            size = 2 + 2.2 * counts["outcome"].nunique(), 0.9 + 0.55 * counts["query"].nunique()
            chart = draw("counts", partial(_paint, counts, self.model.default_label), size)
        tables = found.tables()
        tables.pop("summary", None)
        tables["counts"] = found.summary
        if self.hide_mirnas:
            tables["withheld"] = found.withheld
        files = {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
        page = found.html(chart.get("counts.svg"), "counts", beside=tuple(files))
        return {"index.html": page, **files, **chart}


def _bars(found: Prediction) -> pd.DataFrame:
    """The counts of the lists that a source covers, and how many rest on strong evidence."""
    import pandas as pd

    counts = found.summary[found.summary["covered"] > 0]
    confirmable = counts.loc[counts["outcome"] == "confirmed", "query"]
    if confirmable.empty:
        return counts
    weights = found.weights[found.weights["query"].isin(confirmable)]
    strong = weights[weights["weight"].isin(STRONG_WEIGHTS)].groupby(["query", "of"], sort=False)
    summed = strong[["found", "degree", "chance"]].sum().reset_index()
    return pd.concat([counts, summed.assign(outcome="strong")])


def _paint(counts: pd.DataFrame, model: str, figure: Figure) -> None:
    queries = list(counts["query"].unique())
    outcomes = [outcome for outcome in _OUTCOMES if (counts["outcome"] == outcome).any()]
    panels = figure.subplots(1, len(outcomes), sharey=True, squeeze=False)[0]
    series = (
        ("found", "the list" if model == "degree" else model, COLOURS[0]),
        ("degree", "degree", "#333333"),
        ("chance", "chance", "#bbbbbb"),
    )
    for axes, outcome in zip(panels, outcomes, strict=True):
        rows = counts[counts["outcome"] == outcome]
        places = np.array([queries.index(query) for query in rows["query"]])
        for shift, (column, label, colour) in enumerate(series, start=-1):
            bars = axes.barh(places + 0.27 * shift, rows[column], 0.25, color=colour, label=label)
            labels = [f"{round(value, 1):g}" for value in rows[column]]
            if column == "found":
                labels = [f"{text} of {of}" for text, of in zip(labels, rows["of"], strict=True)]
            axes.bar_label(bars, labels, padding=2, fontsize=7)
        axes.set(xlabel=_OUTCOMES[outcome], xlim=(0, 1.3 * counts["of"].max()), xticks=[])
        axes.spines["bottom"].set_visible(False)
    panels[0].set_yticks(range(len(queries)), [wrap(query, 24) for query in queries])
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
