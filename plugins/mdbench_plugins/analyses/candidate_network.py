"""Diseases joined to their top candidates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import model_validator

from mdbench import STRONG_WEIGHTS
from mdbench.drawing import COLOURS, draw, wrap
from mdbench_plugins.analyses.followup.study import CandidateStudy
from mdbench_plugins.analyses.followup.study_page import study_files

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_EDGES = 400
_STRONG = "confirmed: causal report or focused study"
_WEAK = "confirmed: expression change, screen or bare listing"
_LINES: dict[str, Any] = {
    _STRONG: "-",
    _WEAK: "-.",
    "not confirmed": (0, (3, 4)),
    "trained on": ":",
}


class Network(CandidateStudy):
    """The network of some diseases' top candidates, which shows the miRNAs that they share.

    network.csv is an edge list that Cytoscape reads.
    """

    name = "network"

    sources: tuple[str, ...] | None = None
    """The databases whose evidence sets the style of a line, as for `case-study`."""

    @model_validator(mode="after")
    def _fits_on_a_page(self) -> Self:
        if len(self.diseases) > len(COLOURS) or len(self.diseases) * self.top > MAX_EDGES:
            raise ValueError(
                f"a network has at most {len(COLOURS)} diseases and {MAX_EDGES} lines, "
                "so give fewer `diseases` or a lower `top`"
            )
        return self

    def run(self, seed: int) -> Mapping[str, bytes]:
        found = self.ranked(seed, self.sources)
        kept = ["disease", "mirna", "rank", "score", "popularity rank", "evidence", "weight"]
        edges = found.candidates[kept]
        shared_by = edges.groupby("mirna")["disease"].transform("size")
        edges = edges.assign(diseases=shared_by, why=found.candidates["why"])
        mirnas, shared = edges["mirna"].nunique(), edges["mirna"][shared_by > 1].nunique()
        side = max(6.0, 2 + mirnas / 16)
        return study_files(
            "network",
            f"Network of the {found.title[0].lower()}{found.title[1:]}",
            purpose="Which miRNAs the model proposes for several diseases at once. Much-studied "
            "miRNAs are proposed for nearly all, so sharing one does not show a common mechanism.",
            findings=[
                f"The top {self.top} of {edges['disease'].nunique()} diseases hold {mirnas} "
                f"miRNAs, of which {shared} are candidates for more than one."
            ],
            figure=draw("network", partial(_paint, edges), (side, side + 0.3)) if mirnas else {},
            caption="Each disease is joined to its candidates. Shared miRNAs are black and bold.",
            table=edges,
            shown=["mirna", "disease", "rank", "popularity rank", "evidence", "weight", "diseases"],
            columns="A row for each line. Weight is the kind of its best evidence: a causal "
            "report, a focused study, a change in expression, a paper of unstated kind, a "
            "screen, or only being listed. "
            "Diseases counts the lists that hold the miRNA.",
            notes=found.notes,
        )


def _paint(edges: pd.DataFrame, figure: Figure) -> None:
    from matplotlib.lines import Line2D

    diseases = list(edges["disease"].unique())
    turns = {name: 0.25 + index / len(diseases) for index, name in enumerate(diseases)}
    radius = 0.5 if len(diseases) > 1 else 0.0
    hubs = {name: radius * _on_circle(turn) for name, turn in turns.items()}
    colours = dict(zip(diseases, COLOURS, strict=False))
    partners = edges.groupby("mirna", sort=False)["disease"].agg(list).to_dict()
    # Each miRNA sits on the rim, towards the middle of its diseases.
    pulls = {mirna: _mean_turn(turns[name] for name in names) for mirna, names in partners.items()}
    order = sorted(partners, key=lambda mirna: (round(pulls[mirna], 3), partners[mirna]))
    offset = np.mean([pulls[mirna] - place / len(order) for place, mirna in enumerate(order)])
    rim = {mirna: _on_circle(place / len(order) + offset) for place, mirna in enumerate(order)}

    axes = figure.subplots()
    axes.set(xlim=(-1.42, 1.42), ylim=(-1.42, 1.42), aspect="equal")
    axes.axis("off")
    kinds = list(map(_kind_of_line, edges["evidence"], edges["weight"], strict=False))
    for disease, mirna, kind in zip(edges["disease"], edges["mirna"], kinds, strict=True):
        line = np.array([hubs[disease], rim[mirna]])
        style = _LINES[kind]
        axes.plot(line.real, line.imag, color=colours[disease], linewidth=0.7, linestyle=style)
    for mirna, point in rim.items():
        shared, left = len(partners[mirna]) > 1, point.real < 0
        axes.plot(
            point.real, point.imag, "o", color="black" if shared else colours[partners[mirna][0]]
        )
        axes.text(
            1.04 * point.real,
            1.04 * point.imag,
            wrap(str(mirna), 18, lines=1),
            rotation=float(np.angle(point, deg=True)) + (180 if left else 0),
            rotation_mode="anchor",
            ha="right" if left else "left",
            va="center",
            fontsize=7,
            fontweight="bold" if shared else "normal",
        )
    for name, point in hubs.items():
        box = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": colours[name], "lw": 1.5}
        axes.text(point.real, point.imag, wrap(name, 12), ha="center", va="center", bbox=box)
    keys = [
        Line2D([], [], color="#555555", linestyle=style, label=kind)
        for kind, style in _LINES.items()
        if kind in kinds
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, handlelength=3, fontsize=7)


def _kind_of_line(evidence: str, weight: str) -> str:
    if weight:
        return _STRONG if weight in STRONG_WEIGHTS else _WEAK
    return evidence if evidence in _LINES else "not confirmed"


def _mean_turn(turns: Iterable[float]) -> float:
    # The nudge gives opposite points a direction that does not depend on rounding.
    return float(np.angle(sum(map(_on_circle, turns)) + 1e-6) / (2 * np.pi) % 1)


def _on_circle(turn: float) -> complex:
    return complex(np.exp(2j * np.pi * turn))
