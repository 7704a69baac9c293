"""README.md: what the reports folder holds."""

import contextlib

from mdbench import markdown_text
from record.claims import counts_table
from record.leaderboard import leaderboard_page
from record.replication import replication_page
from record.section import Section, table
from record.stored import NotRun, Stored, study_path

_OPENING = """# Reports

- The [findings](findings.md) are the headlines of all that follows.
- The [leaderboard](leaderboard.md) has every method, and says which beat counting.
- The [replication record](replication.md) sets every table and figure of the PMFMDA and IMIPMF \
papers beside what was measured.
- Other pages have [mdstack's figures](mdstack.md), [speed](speed.md), the tests' \
[error rates](calibration.md) and the [audits](audits.md) for leaks.

Each suite of `benchmarks.yaml` has its stored results here. To draw its whole report, which needs \
no data and no fit:

```sh
mdbench report reports/papers --out results/papers
mdbench report board-hmdd2 --out results/board-hmdd2    # this one ships inside the package
```

Only the three boards are stored with what a [join](../docs/boards.md) needs. The pages of \
`case-studies` come only from running it. `python reports/regenerate.py [SUITE ...]` \
runs suites into `results/`, stores their results here, and renews the pages that \
quote them. `--pages-only` runs nothing. Published figures, \
and the causes of misses, are in the `expect` entries of `benchmarks.yaml` or, where those cannot \
hold them, in `record/published.yaml`."""


def pages_of(stored: Stored) -> dict[str, str]:
    return {
        "README.md": _index_page(stored),
        "leaderboard.md": leaderboard_page(stored),
        "replication.md": replication_page(stored),
    }


def _index_page(stored: Stored) -> str:
    page = Section([_OPENING, "## Suites"])
    rows = [
        [
            f"`{name}`" if stored.has(name) else f"`{name}`, not run",
            markdown_text(stored.suite(name).description),
        ]
        for name in stored.names
    ]
    page.say(table(["suite", "what it holds"], rows))
    with contextlib.suppress(NotRun):
        _case_study(page, stored)
    return "\n\n".join(page.blocks) + "\n"


def _case_study(page: Section, stored: Stored) -> None:
    counts = stored.study("mdstack", "counts")
    page.say("## mdstack's candidates")
    page.say(
        "How many of mdstack's new candidates from hmdd2 are listed in a database that it was not "
        "trained on, beside the list of `degree` and a random list. Most rest on screens or on "
        f"expression alone, as [their weights]({study_path('mdstack', 'weights.csv')}) show."
    )
    counts_table(page, counts, "mdstack")
