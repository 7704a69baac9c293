"""Kaplan-Meier curves of candidate miRNAs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field, model_validator

from mdbench import Source, SuitePath
from mdbench.drawing import COLOURS, draw, wrap
from mdbench.names import mirna_spelling
from mdbench_plugins.analyses.followup.cohorts import Cohort, own_cohort, tcga_breast
from mdbench_plugins.analyses.followup.kaplan_meier import (
    Group,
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


class Survival(CandidateStudy):
    """Whether patients above and below a miRNA's median expression survive differently.

    Each miRNA gets a two-sided log-rank test, and Benjamini and Hochberg's correction over all
    that were tested. The cohort is tcga-brca, unless `expression` and `clinical` give another.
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
            raise ValueError("give both `expression` and `clinical`, or neither for tcga-brca")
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
            for name, levels in zip(mirnas, cohort.expression, strict=True)
        }
        table = _test(groups)
        tested = table[table["p"].notna()]
        named = tested["mirna"].map(mirna_spelling).isin(map(mirna_spelling, self.mirnas))
        named_first = [*tested.index[named], *tested.index[~named]]
        drawn = tested.loc[named_first[: self.curves]]
        size = 3.3 * min(len(drawn), 2), 2.4 * ((len(drawn) + 1) // 2)
        paint = partial(_paint, drawn, groups, cohort.time_label)
        notes = ["Nothing is adjusted for age, stage or subtype, so a difference proves no cause."]
        subject = f"{len(mirnas)} miRNAs" if len(mirnas) != 1 else mirnas[0]
        if found:
            notes += [f"{found.title}, for {'; '.join(self.diseases)}.", *found.notes]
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
            ],
            figure=draw("survival", paint, size) if len(drawn) else {},
            caption="Kaplan-Meier curves above and below the median. Unless named in the suite, "
            "the miRNAs shown were picked for their low p, so judge them by q.",
            table=table,
            columns="High and low count the patients on each side of the median. p is of the "
            "log-rank test, and q is p corrected for the number of miRNAs.",
            notes=notes,
        )

    def _cohort(self, mirnas: Sequence[str]) -> Cohort:
        if self.expression and self.clinical:
            headings = self.patient, self.time, self.event
            return own_cohort(mirnas, self.expression, self.clinical, headings, self.encoding)
        return tcga_breast(mirnas)


def _test(groups: Mapping[str, tuple[Group, Group]]) -> pd.DataFrame:
    import pandas as pd

    rows = []
    for mirna, (high, low) in groups.items():
        z, p = log_rank(high, low)
        worse = "high" if z > 0 else "low" if z < 0 else ""
        counts = len(high.times), len(low.times), high.events.sum(), low.events.sum()
        note = ""
        if np.isnan(p):
            # Whoever was measured, somebody is at or below the median.
            note = "cannot be split or has no events" if len(low.times) else "not measured"
        rows.append((mirna, *counts, worse, p, note))
    columns = ["mirna", "high", "low", "high events", "low events", "fares worse", "p", "note"]
    table = pd.DataFrame(rows, columns=columns)
    table.insert(len(columns) - 1, "q", false_discovery_rates(table["p"].to_numpy(float)))
    return table.sort_values("p", kind="stable")


def _paint(
    rows: pd.DataFrame, groups: Mapping[str, tuple[Group, Group]], time_label: str, figure: Figure
) -> None:
    for place, (mirna, p, q) in enumerate(rows[["mirna", "p", "q"]].to_numpy(), start=1):
        axes = figure.add_subplot((len(rows) + 1) // 2, min(len(rows), 2), place)
        high, low = groups[mirna]
        paint_curve(axes, high, "high", COLOURS[1], dashed=False)
        paint_curve(axes, low, "low", COLOURS[0], dashed=True)
        # The band below 0 keeps the legend clear of curves that fall all the way.
        axes.set(xlabel=wrap(time_label, 30, 1), ylabel="surviving", ylim=(-0.27, 1.03))
        axes.set_yticks([0, 0.5, 1])
        axes.set_title(f"{wrap(mirna, 22, 1)}: p = {p:.2g}, q = {q:.2g}")
        axes.legend(loc="lower left", fontsize=7, borderaxespad=0.1)
