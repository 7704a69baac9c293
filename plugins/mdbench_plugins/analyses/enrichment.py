"""Sets of miRNAs that hold more of the candidates than chance would put there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

import mdbench
from mdbench import Data, InputError, SuitePath
from mdbench.drawing import COLOURS, draw, wrap
from mdbench.names import match_mirnas, word_key
from mdbench.tables import read_text
from mdbench_plugins.analyses.followup.mirna_facts import cluster_titles
from mdbench_plugins.analyses.followup.significance import false_discovery_rates
from mdbench_plugins.analyses.followup.study import CandidateStudy
from mdbench_plugins.analyses.followup.study_page import study_files

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Sets = dict[tuple[str, str], set[str]]
"""The members of each set, by its kind and its name."""
SETS_DRAWN = 4
LISTS_DRAWN = 6


class Enrichment(CandidateStudy):
    """Over-representation of the candidates in families, clusters, disease sets or your own sets.

    Each set gets a one-sided hypergeometric test against the miRNAs that could have been listed,
    and Benjamini and Hochberg's correction over the sets of its own kind.
    """

    name = "enrichment"

    mirnas: tuple[str, ...] = ()
    """A list of your own to test, against all the dataset's miRNAs."""
    sets: tuple[Literal["family", "cluster", "disease"], ...] = ("family", "cluster", "disease")
    """The built-in kinds of set to test. A disease's set is its known miRNAs."""
    gmt: SuitePath | None = None
    """A GMT file of more sets: name, description and miRNAs on each line, between tabs."""
    encoding: str | None = None
    """The encoding of `gmt`, such as gbk or cp1252."""
    min_size: int = Field(2, ge=1)
    """Sets with fewer miRNAs that could have been listed are not tested."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The false discovery rate."""

    def files(self) -> Sequence[Path]:
        return [self.gmt] if self.gmt else []

    def check(self) -> None:
        super().check()
        data = mdbench.load(self.dataset)
        self._sets(data)
        self._listed(data)

    def _listed(self, data: Data) -> list[int]:
        place = self.dataset.default_label
        return [mdbench.find_name(name, data.mirnas, "mirna", place) for name in self.mirnas]

    def run(self, seed: int) -> Mapping[str, bytes]:
        import pandas as pd

        data = mdbench.load(self.dataset)
        sets, notes = self._sets(data)
        lists: dict[str, tuple[set[str], set[str]]] = {}  # Those chosen, and those that could be.
        if self.diseases:
            found = self.ranked(seed, top=len(data.mirnas))
            notes += [f"{found.title}, top {self.top}.", *found.notes]
            for query, rows in found.candidates.groupby("query", sort=False):
                lists[str(query)] = set(rows["mirna"].head(self.top)), set(rows["mirna"])
        if self.mirnas:
            own = self._listed(data)
            lists["listed miRNAs"] = _named(data, own), _named(data, range(len(data.mirnas)))
        tests = {
            query: over_representation(chosen, background, _other_than(query, sets), self.min_size)
            for query, (chosen, background) in lists.items()
        }
        if not any(map(len, tests.values())):
            raise InputError(
                f"Enrichment: no set has {self.min_size} of the miRNAs that could be listed. "
                "Give other `sets`, or a `gmt` file that uses the dataset's names."
            )
        table = pd.concat(tests, names=["query"]).reset_index("query")
        table = table[table["found"] > 0].sort_values("p", kind="stable")
        drawn = {
            str(query): rows.groupby("kind", sort=False).head(SETS_DRAWN)
            for query, rows in list(table.groupby("query", sort=False))[:LISTS_DRAWN]
        }
        size = 6.5, 0.5 + sum(0.6 + 0.19 * len(rows) for rows in drawn.values())
        return study_files(
            "enrichment",
            f"Enrichment in sets of miRNAs, for {'; '.join(lists)}",
            purpose="Which families, clusters or other sets of miRNAs hold more of a list than "
            "chance would put there.",
            findings=[_finding(query, rows, self.alpha) for query, rows in tests.items()],
            figure=draw("enrichment", partial(_paint, drawn, self.alpha), size) if drawn else {},
            caption=f"The {SETS_DRAWN} strongest sets of each kind. The line: q = {self.alpha:g}.",
            table=table,
            shown=["set", "kind", "query", "size", "found", "expected", "p", "q", "mirnas"],
            columns="Size counts a set's miRNAs that could have been listed, and found those that "
            "were. q is p, corrected for the number of sets of its kind.",
            notes=["Sets that hold no candidate count as tests, but are not listed.", *notes],
        )

    def _sets(self, data: Data) -> tuple[Sets, list[str]]:
        sets: Sets = defaultdict(set)
        notes, side = [], self.dataset.side_data()
        for kind in self.sets:
            if kind == "disease":
                members = [(mirna, data.diseases[j].strip()) for mirna, j in data.pairs.tolist()]
                notes.append(
                    "The model was trained on the disease sets, so enrichment in them shows what "
                    "it leans on and is no independent support."
                )
            elif kind in side:
                labels = side[kind].read(data).tolist()
                if kind == "cluster":  # They are labelled by their place in the genome.
                    titles = cluster_titles(data, labels)
                    labels = [each and titles[each] for each in labels]
                members = list(enumerate(labels))
            else:
                members = []
                notes.append(f"{self.dataset.default_label} has no {kind} data.")
            for mirna, name in members:
                if name:
                    sets[kind, name].add(data.mirnas[mirna].strip())
        for name, listed in (read_gmt(self.gmt, self.encoding) if self.gmt else {}).items():
            rows = (row for found in match_mirnas(listed, data.mirnas) for row in found)
            sets["gmt", name] = _named(data, rows)
        return sets, notes


def over_representation(
    chosen: set[str], background: set[str], sets: Sets, min_size: int
) -> pd.DataFrame:
    import pandas as pd
    from scipy.stats import hypergeom

    rows = []
    for (kind, name), members in sets.items():
        size, hits = len(members & background), sorted(members & chosen)
        if size >= min_size:
            rows.append((kind, name, size, len(hits), " ".join(hits)))
    table = pd.DataFrame(rows, columns=["kind", "set", "size", "found", "mirnas"])
    sizes, found = table["size"].to_numpy(int), table["found"].to_numpy(int)
    p = np.asarray(hypergeom.sf(found - 1, len(background), sizes, len(chosen)))
    mirnas = table.pop("mirnas")
    expected = sizes * len(chosen) / len(background)
    # Kinds are corrected apart. The many sure hits among the disease sets, which the model was
    # trained on, would otherwise make a family look significant too.
    q = np.empty(len(p))
    for rows_of_kind in table.groupby("kind").indices.values():
        q[rows_of_kind] = false_discovery_rates(p[rows_of_kind])
    return table.assign(expected=expected, p=p, q=q, mirnas=mirnas)


def read_gmt(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(read_text(path, encoding).split("\n"), start=1):
        name, *fields = (field.strip() for field in line.split("\t"))
        if not line.strip():
            continue
        if not (name and any(fields[1:])):
            raise InputError(
                f"{path}, line {number}: it has no set. Write a name, a description and the "
                "miRNAs, with tabs between them."
            )
        if name in sets:
            raise InputError(f"{path}, line {number}: set '{name}' is there twice. Rename one.")
        sets[name] = list(filter(None, fields[1:]))
    return sets


def _named(data: Data, rows: Iterable[int]) -> set[str]:
    return {data.mirnas[row].strip() for row in rows}


def _other_than(disease: str, sets: Sets) -> Sets:
    own = word_key(disease)
    return {
        (kind, name): members
        for (kind, name), members in sets.items()
        if kind != "disease" or word_key(name) != own
    }


def _finding(query: str, tests: pd.DataFrame, alpha: float) -> str:
    kinds = [
        f"{(rows['q'] < alpha).sum()} of {len(rows)} {kind} sets"
        for kind, rows in tests.groupby("kind", sort=False)
    ]
    return f"{query}, enriched at q < {alpha:g}: {', '.join(kinds) or 'no set could be tested'}."


def _paint(lists: Mapping[str, pd.DataFrame], alpha: float, figure: Figure) -> None:
    from matplotlib.patches import Patch

    colours = dict(zip(("family", "cluster", "disease", "gmt"), COLOURS, strict=False))
    heights = [len(rows) + 1 for rows in lists.values()]
    panels = figure.subplots(len(lists), squeeze=False, sharex=True, height_ratios=heights)[:, 0]
    for axes, (query, rows) in zip(panels, lists.items(), strict=True):
        strength = -np.log10(rows["q"].clip(lower=1e-300))
        bars = axes.barh(range(len(rows)), strength, color=rows["kind"].map(colours))
        shares = [f"{found} of {size}" for found, size in rows[["found", "size"]].to_numpy()]
        axes.bar_label(bars, shares, padding=2, fontsize=7, bbox={"fc": "w", "lw": 0, "pad": 0})
        axes.set_yticks(range(len(rows)), [wrap(name, 40, 1) for name in rows["set"]])
        axes.axvline(-np.log10(alpha), color="black", linewidth=0.6, linestyle=":")
        axes.margins(x=0.15, y=0.02)
        axes.invert_yaxis()
        axes.set_title(wrap(query, 60, 1), loc="left")
    panels[-1].set_xlabel("-log10 q")
    kinds = {kind for rows in lists.values() for kind in rows["kind"]}
    keys = [Patch(color=colour, label=kind) for kind, colour in colours.items() if kind in kinds]
    figure.legend(handles=keys, loc="outside upper right", ncols=4)
