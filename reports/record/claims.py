"""Findings that several sections have in common."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from mdbench.results.verdicts import verdicts
from record.section import BY_VARIANT, MISSED, REPRODUCED, Finding, Section, held
from record.stored import NotRun, Stored, study_path

PUBLISHED: dict[str, Any] = yaml.safe_load(
    Path(__file__).with_name("published.yaml").read_text(encoding="utf-8")
)


def judged(stored: Stored, name: str, source: str = "") -> pd.DataFrame:
    """The suite's `expect` entries whose source ends in `source`, each with its `mark`."""
    results, suite = stored.results(name), stored.suite(name)
    rows = verdicts(results, suite)
    rows = rows[(rows["kind"] == "expect") & rows["source"].str.endswith(source)]
    if rows["measured"].isna().any():
        raise NotRun
    models = [suite.models[label].model for label in rows["model"]]
    degraded = [getattr(model, "variant", "standard") != "standard" for model in models]
    met = rows["difference"].abs() <= rows["tolerance"]
    marks = [
        MISSED if not holds else BY_VARIANT if variant else REPRODUCED
        for holds, variant in zip(met, degraded, strict=True)
    ]
    return rows.assign(method=[model.name for model in models], mark=marks)


def expected(stored: Stored, name: str, source: str) -> list[Finding]:
    return [
        Finding(
            f"{row['model']}, {row['metric']}",
            row["expected"],
            row["measured"],
            row["mark"],
            row["known_miss"] if row["mark"] == MISSED else "",
        )
        for row in judged(stored, name, source).to_dict("records")
    ]


def leads(
    model: str, rivals: Sequence[str], means: Mapping[str, float], metric: str, cause: str = ""
) -> Finding:
    """The claim that `model` is ahead of all `rivals`. It compares means, and tests nothing."""
    if not {model, *rivals} <= means.keys():
        raise NotRun
    best = max((model, *rivals), key=lambda label: means[label])
    return Finding(f"first in {metric}", model, best, held(best == model), cause)


def floor_and_leaks(stored: Stored, name: str, metric: str, model: str = "pmfmda") -> str:
    honest = stored.means(name, metric, "leak-free")
    return (
        f"Without leaks, {model} has {metric} {honest.get(model, math.nan):.4f}. "
        f"`degree`, which only counts pairs, has {honest['degree']:.4f}."
    )


def picture(section: Section, label: str, stem: str, caption: str) -> None:
    section.say(f"![{caption}]({study_path(label, f'{stem}.png')})")


def counts_table(section: Section, counts: pd.DataFrame, model: str) -> None:
    rows = [
        [
            *(row[key] for key in ("query", "outcome", "of", "covered", "found", "degree")),
            f"{row['chance']:.1f}",
        ]
        for row in counts[counts["of"] > 0].to_dict("records")
    ]
    section.plain_table(["disease", "pairs", "of", "covered", model, "degree", "chance"], rows)
