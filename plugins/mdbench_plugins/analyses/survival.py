"""Kaplan-Meier curves of candidate miRNAs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field, model_validator

from mdbench import Source, SuitePath, joined
from mdbench.drawing import COLOURS, draw, wrap
from mdbench.names import disease_key, mirna_spelling, mirna_stem
from mdbench_plugins.analyses.followup.cohorts import Cohort, own_cohort, tcga_breast
from mdbench_plugins.analyses.followup.kaplan_meier import (
    Group,
    hazard_ratio,
    log_rank,
    median_split,
    paint_curve,
)
from mdbench_plugins.analyses.followup.significance import false_discovery_rates
from mdbench_plugins.analyses.followup.study import CandidateStudy
from mdbench_plugins.analyses.followup.study_page import study_files
from mdbench_plugins.datasets.resources import tcga
from mdbench_plugins.datasets.resources.public_files import sources

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_COLOURS = {"high": COLOURS[1], "low": COLOURS[0]}
_RATIO = ("hazard ratio", "ratio low", "ratio high")


class Survival(CandidateStudy):
    """Whether patients above and below a miRNA's median expression survive differently.

    Each miRNA gets a two-sided log-rank test, and Benjamini and Hochberg's correction over all
    that were tested, and a hazard ratio. The only cohort at hand is of breast cancer. For any other
    disease, give your own as `expression` and `clinical`.
    """

    name = "survival"

    mirnas: tuple[str, ...] = ()
    """miRNAs to test and draw, beside the candidates of `diseases` or in place of them."""
    expression: SuitePath | None = None
    """A matrix of miRNAs x patients, or the reverse, with names on both sides."""
    clinical: SuitePath | None = None
    """A table with a row for each patient."""
    encoding: str | None = None
    """The encoding of those two files, such as gbk or cp1252."""
    patient: str = "patient"
    """The column of `clinical` that names the patient."""
    time: str = "time"
    """The column of follow-up times, in any unit."""
    event: str = "event"
    """The column that has 1 for a death and 0 for a censored patient."""
    curves: int = Field(4, ge=1, le=24)
    """How many miRNAs to draw: those of `mirnas`, then those with the lowest p."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The false discovery rate."""

    @model_validator(mode="after")
    def _has_both_files(self) -> Self:
        if (self.expression is None) != (self.clinical is None):
            raise ValueError("give both `expression` and `clinical`, or neither for breast cancer")
        breast = set(map(disease_key, tcga.COHORTS["tcga-mirnaseq/brca.rda"]))
        for disease in () if self.clinical else self.diseases:
            if disease_key(disease) not in breast:
                raise ValueError(
                    f"there are no patients with '{disease}' at hand, only with breast cancer. "
                    "Give a cohort of your own as `expression` and `clinical`"
                )
        return self

    def files(self) -> Sequence[Path | Source]:
        if self.expression and self.clinical:
            return self.expression, self.clinical
        return sources(tcga.BRCA, tcga.CLINICAL)

    def check(self) -> None:
        super().check()
        self._cohort(list(self.mirnas))

    def run(self, seed: int) -> Mapping[str, bytes]:
        found = self.ranked(seed) if self.diseases else None
        listed = (*self.mirnas, *(found.candidates["mirna"] if found else ()))
        mirnas = list({mirna_spelling(name): name for name in listed}.values())
        cohort = self._cohort(mirnas)
        groups = {
            name: median_split(levels, cohort.patients)
            for name, levels in cohort.expression.items()
        }
        table = _test(groups, self.alpha)
        tested = table[table["p"].notna()]
        named = tested["mirna"].map(mirna_stem).isin(map(mirna_stem, self.mirnas))
        named_first = [*tested.index[named], *tested.index[~named]]
        drawn = tested.loc[named_first[: self.curves]]
        size = 3.3 * min(len(drawn), 2), 2.9 * ((len(drawn) + 1) // 2)
        paint = partial(_paint, drawn, groups, cohort.time_label)
        notes = ["Nothing is adjusted for age, stage or subtype, so a difference proves no cause."]
        subject = f"{len(groups)} miRNAs" if len(groups) != 1 else next(iter(groups))
        merged = [
            name for name in mirnas if mirna_spelling(name) not in map(mirna_spelling, groups)
        ]
        arms = f"The cohort does not tell arms apart, so precursors stand for {joined(merged)}."
        if found:
            notes += [f"{found.title}, top {self.top}.", *found.notes]
        return study_files(
            "survival",
            f"Survival in {cohort.name}, by the expression of {subject}",
            purpose="Whether patients with more of a miRNA than the median survive for a longer or "
            "a shorter time than the others.",
            findings=[
                f"{len(cohort.patients.times)} patients with {cohort.patients.events.sum()} "
                f"events; {cohort.left_out} more had no outcome.",
                f"{len(tested)} of {len(table)} miRNAs could be tested. "
                f"{(tested['p'] < self.alpha).sum()} have p < {self.alpha:g}, and "
                f"{(tested['q'] < self.alpha).sum()} keep q < {self.alpha:g} after correction.",
                *[arms] * bool(merged),
            ],
            figure=draw("survival", paint, size) if len(drawn) else {},
            caption="Kaplan-Meier curves above and below the median, with a tick for each censored "
            "patient and the numbers at risk. Unless named in the suite, "
            "the miRNAs shown were picked for their low p, so judge them by q.",
            table=table,
            shown=["mirna", *_RATIO, "p", "q", "fares worse", "high", "low", "note"],
            columns="High and low count the patients on each side of the median. p is of the "
            "log-rank test, and q is p corrected for the number of miRNAs. The hazard ratio is "
            "that of high to low, with its 95% interval. A side is said to fare worse only "
            "if q is significant.",
            notes=notes,
        )

    def _cohort(self, mirnas: Sequence[str]) -> Cohort:
        if self.expression and self.clinical:
            headings = self.patient, self.time, self.event
            return own_cohort(mirnas, self.expression, self.clinical, headings, self.encoding)
        return tcga_breast(mirnas)


def _test(groups: Mapping[str, tuple[Group, Group]], alpha: float) -> pd.DataFrame:
    import pandas as pd

    rows, ratios = [], []
    for mirna, (high, low) in groups.items():
        z, p = log_rank(high, low)
        counts = len(high.times), len(low.times), high.events.sum(), low.events.sum()
        note = ""
        if np.isnan(p):
            # Whoever was measured, somebody is at or below the median.
            note = "cannot be split or has no events" if len(low.times) else "not measured"
        rows.append((mirna, *counts, "high" if z > 0 else "low", p, note))
        ratios.append(hazard_ratio(high, low))
    columns = ["mirna", "high", "low", "high events", "low events", "fares worse", "p", "note"]
    table = pd.DataFrame(rows, columns=columns).join(pd.DataFrame(ratios, columns=list(_RATIO)))
    table.insert(len(columns) - 1, "q", false_discovery_rates(table["p"].to_numpy(float)))
    table["fares worse"] = table["fares worse"].where(table["q"] < alpha, "")
    return table.sort_values("p", kind="stable")


def _paint(
    rows: pd.DataFrame, groups: Mapping[str, tuple[Group, Group]], time_label: str, figure: Figure
) -> None:
    places = figure.add_gridspec((len(rows) + 1) // 2, min(len(rows), 2))
    for index, (mirna, p, q, *ratio) in enumerate(rows[["mirna", "p", "q", *_RATIO]].to_numpy()):
        parts = places[index].subgridspec(2, 1, height_ratios=(5, 1))
        curves = figure.add_subplot(parts[0])
        at_risk = figure.add_subplot(parts[1], sharex=curves)
        sides = dict(zip(("high", "low"), groups[mirna], strict=True))
        for name, group in sides.items():
            paint_curve(curves, group, _COLOURS[name], dashed=name == "low")
        curves.set(xlabel=wrap(time_label, 30, 1), ylabel="surviving", ylim=(0, 1.03))
        hazard = (
            "" if np.isnan(ratio[0]) else "hazard ratio {:.2f} ({:.2f} to {:.2f})".format(*ratio)
        )
        curves.set_title(f"{wrap(mirna, 22, 1)}: p = {p:.2g}, q = {q:.2g}\n{hazard}")
        last = max(group.times.max() for group in sides.values())
        times = np.array([tick for tick in curves.get_xticks() if 0 <= tick <= last])
        for row, (name, group) in enumerate(sides.items()):
            for time, count in zip(times, group.at_risk(times), strict=True):
                at_risk.text(
                    time, row, str(count), ha="center", va="center", size=7, color=_COLOURS[name]
                )
        at_risk.set(ylim=(1.5, -0.5), frame_on=False)
        at_risk.set_title("at risk", loc="left", size=7, pad=1)
        at_risk.set_yticks([0, 1], list(sides))
        at_risk.tick_params(length=0, labelbottom=False, pad=8)
        for label in at_risk.get_yticklabels():
            label.set_color(_COLOURS[label.get_text()])
