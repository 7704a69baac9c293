"""README.md: what the reports folder holds."""

import contextlib

from mdbench import markdown_text
from record.claims import counts_table
from record.section import Section, table
from record.stored import CASE_STUDIES, NotRun, Stored, study_path

_OPENING = """# Reports

`python reports/regenerate.py` runs every suite of `benchmarks.yaml` into this folder and writes \
this index. Give it suite names to run only those. Open the HTML pages in a browser; they need no \
network. To stay small, the folder leaves out each run's `details/`, LaTeX and PDF figures. \
`mdbench.Results.open(FOLDER)` has the same tables, and `mdbench report FOLDER` draws the rest.

The [replication record](replication.md) sets every table and figure of the PMFMDA and IMIPMF \
papers beside what was measured."""


def index_page(stored: Stored) -> str:
    page = Section([_OPENING, "## Suites"])
    rows = [
        [
            f"`{name}`",
            markdown_text(stored.suite(name).description),
            _links(name) if stored.has(name) else "not run",
        ]
        for name in stored.names
    ]
    page.say(table(["suite", "what it holds", "report"], rows))
    with contextlib.suppress(NotRun):
        _case_studies(page, stored)
    return "\n\n".join(page.blocks) + "\n"


def _links(name: str) -> str:
    files = {"Markdown": "report.md", "HTML": "report.html", "CSV": "results.csv"}
    if name == CASE_STUDIES:
        del files["CSV"]
    return ", ".join(f"[{kind}]({name}/{file})" for kind, file in files.items())


def _case_studies(page: Section, stored: Stored) -> None:
    counts = stored.study("mdstack", "counts")
    rows = [
        [
            f"[{label}]({study_path(label)})",
            study.name,
            *(study.parameters()[key]["name"] for key in ("model", "dataset")),
            markdown_text("; ".join(study.parameters()["diseases"])),
        ]
        for label, study in stored.suite(CASE_STUDIES).analyses.items()
    ]
    page.say("## Case studies")
    page.say(table(["page", "analysis", "model", "dataset", "diseases"], rows))
    page.say(
        "How many of mdstack's new candidates from hmdd2 are confirmed by a database that it was "
        "not trained on, beside the list of `degree` and a random list:"
    )
    counts_table(page, counts, "mdstack")
