"""replication.md: every table and figure of both papers, published beside measured."""

import re

from record import chen, imipmf, pmfmda
from record.claims import PUBLISHED, judged
from record.section import BY_VARIANT, MISSED, Section, table
from record.stored import NotRun, Stored

_OPENING = """# Replication record

Are our versions of the seven methods right, and do they give the published figures? What is \
**shown** was measured here, or read in a program. What is **inferred** rests on matching numbers \
alone. Every method is also tested against a literal version of its formulas, in `oracles/`."""
_MARKS = """## Every table and figure

`python reports/regenerate.py` computes these from the stored results. Published figures come \
from the `expect` entries of `benchmarks.yaml` and from `reports/record/published.yaml`.

A figure is **reproduced** if it is within 0.005 (auc) or 0.02 (average precision) of the \
published one, and a claim if the measurements bear it out. Otherwise it is **missed**. It is \
**not comparable** if the paper's data or figure is not at hand. The PMFMDA paper is redone under \
the `published` recipe, which **leaks** held-out pairs, as its authors' program does."""


def replication_page(stored: Stored) -> str:
    overview, body = [], []
    for key, items in (("pmfmda", pmfmda.ITEMS), ("imipmf", imipmf.ITEMS), ("chen", chen.ITEMS)):
        paper = PUBLISHED[key]
        body += [f"## {paper['name']}", paper["reference"], paper["not-measured"]]
        for title, suite, fill in items:
            section = Section()
            try:
                fill(section, stored)
                section.say(f"Suite `{suite}`.")
            except NotRun:
                section = Section([f"Not run. Run `python reports/regenerate.py {suite}`."])
            heading = f"{paper['name']}, {title}"
            overview.append([f"[{heading}](#{_anchor(heading)})", section.tally() or "not run"])
            body += [f"### {heading}", *section.blocks]
    opening = [_OPENING, _methods(), _MARKS, table(["", "marks"], overview)]
    return "\n\n".join([*opening, *_variants(stored), *body]) + "\n"


def _methods() -> str:
    columns = ("confirmed by", "met", "explained", "open")
    rows = [
        [name, *(own.get(column, "") for column in columns)]
        for name, own in PUBLISHED["methods"].items()
    ]
    return table(["method", "what confirms ours", "figures met", "explained", "open"], rows)


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _variants(stored: Stored) -> list[str]:
    try:
        rows = judged(stored, "hmdd2").to_dict("records")
    except NotRun:
        return []
    as_specified = {
        (row["method"], row["metric"]): row for row in rows if row["model"] == row["method"]
    }
    only = [
        (row, as_specified[row["method"], row["metric"]])
        for row in rows
        if row["mark"] == BY_VARIANT
        and as_specified[row["method"], row["metric"]]["mark"] == MISSED
    ]
    section = Section()
    section.plain_table(
        ["method", "metric", "published", "as specified", "variant", "measured"],
        [
            [
                row["method"],
                row["metric"],
                row["expected"],
                own["measured"],
                row["model"],
                row["measured"],
            ]
            for row, own in only
        ],
    )
    paper = PUBLISHED["pmfmda"]
    return [
        "## Baseline figures that only degraded variants meet",
        paper["variants"],
        *section.blocks,
    ] * bool(only)
