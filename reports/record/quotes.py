"""The passages of the README and the manual that quote stored results.

Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from record.section import table
from record.stored import Stored

_PASSAGE = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.S)
_TITLES = {
    "mdstack": "mdstack, our own",
    "degree": "`degree`, which only counts pairs",
    "paper-count": "`paper-count`, which only counts papers",
}
FORECASTS = {
    "hmdd4-recent, `by-paper`": ("forecast-hmdd4-recent", "by-paper"),
    "hmdd4-recent, `temporal`": ("forecast-hmdd4-recent", "temporal"),
    "hmdd2 to the Huang set": ("unseen", "temporal"),
    "hmdd3.2, `by-paper`": ("forecast-hmdd3.2", "by-paper"),
    "hmdd3.2, `temporal`": ("forecast-hmdd3.2", "temporal"),
    "hmdd2, 10 x `by-paper`": ("papers", "by-paper"),
}


def quoting_pages(stored: Stored, root: Path) -> dict[Path, str]:
    """Each page that has such a passage, as it should read."""

    def renewed(match: re.Match[str]) -> str:
        return f"{match[1]}\n{_PASSAGES[match[2]](stored)}\n\n{match[3]}"

    pages = {
        path: path.read_text("utf-8") for path in [root / "README.md", *root.glob("docs/*.md")]
    }
    return {
        path: _PASSAGE.sub(renewed, text) for path, text in pages.items() if _PASSAGE.search(text)
    }


def means(stored: Stored, suite: str, protocol: str, recipe: str = "leak-free") -> pd.DataFrame:
    """A row for each model, and a column for each metric."""
    results = stored.results(suite)
    rows = pd.concat([results.table, results.matched]).drop_duplicates(
        ["similarity", "model", "protocol", "metric"]
    )
    rows = rows.query("protocol == @protocol and similarity == @recipe and status == 'ok'")
    return rows.pivot(index="model", columns="metric", values="mean")


def against(stored: Stored, suite: str, protocol: str, floor: str) -> pd.DataFrame:
    """The paired tests of leak-free figures against `floor`, by model and metric."""
    here = "protocol == @protocol and against == @floor and similarity == 'leak-free'"
    return stored.results(suite).tests.query(here).set_index(["model", "metric"])


def _comparison(stored: Stored) -> str:
    results = stored.results("papers")
    developed = set(results.table.query("development")["model"])
    random, unseen = (means(stored, "papers", protocol) for protocol in ("kfold", "by-paper"))
    columns = [random["auc"], random["ap"], unseen["auc"], unseen["ap"], unseen["matched-auc"]]

    def cell(column: pd.Series, model: str) -> str:
        text = f"{column[model]:.3f}" if model in column else ""
        return f"**{text}**" if model == column.idxmax() else text

    rows = [
        [
            _TITLES.get(model, model.upper()) + (" †" if model in developed else ""),
            *(cell(column, model) for column in columns),
        ]
        for model in unseen.sort_values("ap", ascending=False).index
    ]
    headings = ["random folds: AUC", "AP", "unseen papers: AUC", "AP", "beyond popularity"]
    share = results.manifest["common_papers"]["hmdd2"]["kfold"]
    return (
        f"{table(['HMDD v2.0, 10 x 5-fold', *headings], rows)}\n\n"
        "† Its design or some defaults were chosen on this dataset.\n\n"
        f"**Random folds** are what papers report. There, {share:.0%} of the held-out pairs come "
        "from a paper that is partly in training,\nso a method is rewarded for finishing a table "
        "that it has already seen."
    )


def _headlines(stored: Stored) -> str:
    def times_degree(suite: str) -> list[str]:
        found = (means(stored, suite, each)["ap"] for each in ("by-paper", "temporal"))
        return [f"{ap['mdstack'] / ap['degree']:.2f}" for ap in found]

    developed, untouched = map(times_degree, ("forecast-hmdd3.2", "forecast-hmdd4-recent"))
    gains = stored.results("hmdd2").leaks.query("metric == 'auc'").set_index("model")["difference"]
    moves = [
        f"{gains[model]:+.3f} for {model.upper()}"
        for model in ("rlsmda", "cmfmda", "rwrmda", "pmfmda")
    ]
    ours = stored.means("hmdd2", "auc", "published")
    theirs = {
        entry.model: entry.value for entry in stored.suite("hmdd2").expect if entry.metric == "auc"
    }
    measured, published = (f"{auc['pmfmda']:.3f} and {auc['imcmda']:.3f}" for auc in (ours, theirs))
    return f"""\
- **Forecasts.** On HMDD v3.2, which is development data, [`mdstack`](docs/mdstack.md) has \
{developed[0]} times the AP of `degree` on
  unseen papers and {developed[1]} times on later ones. On `hmdd4-recent`, which was untouched \
until its design was fixed, it is
  first with {untouched[0]} and {untouched[1]} times, and only the first of those leads is \
significant.
- **Graph networks.** None of the [seven](docs/networks.md) is significantly better than counting \
pairs on HMDD v2.0, under any
  leak-free protocol. The [leaderboard](reports/leaderboard.md) has every method.
- **Leaks.** Building the same similarities from all pairs, as the field often does, moves AUC on \
HMDD v2.0 by {moves[0]},
  {moves[1]}, {moves[2]} and {moves[3]}. The [`hmdd2` report](reports/README.md) has intervals.
- **Replication.** PMFMDA's and IMCMDA's 5-fold AUCs are reproduced: {measured}, for the published \
{published}. The PMFMDA
  paper's figures for its four other baselines are not. The \
[replication record](reports/replication.md) has every table."""


def _forecasts(stored: Stored) -> str:
    rows = []
    for title, (suite, protocol) in FORECASTS.items():
        figures = means(stored, suite, protocol)
        ap = figures["ap"]
        row = [f"[{title}](../reports/{suite})", f"{ap['mdstack']:.3f}"]
        for floor in ("degree", "paper-count"):
            p = against(stored, suite, protocol, floor).loc[("mdstack", "ap"), "p_holm"]
            row += [f"{ap['mdstack'] / ap[floor]:.2f}", "< 0.001" if p < 0.001 else f"{p:.3f}"]
        rows.append([*row, f"{figures.loc['mdstack', 'matched-auc']:.3f}"])
    header = ["forecast", "`ap`", "times `degree`'s", "p", "times `paper-count`'s", "p"]
    return table([*header, "`matched-auc`"], rows)


def _timely(stored: Stored) -> str:
    auc = means(stored, "timely", "official")["auc"]
    return (
        f"On [`timely`](../reports/timely) its `auc` is {auc['mdstack']:.3f}, against "
        f"{auc['degree']:.3f} for `degree`. That lead is not significant, and\n"
        "`degree` has the higher `ap`."
    )


_PASSAGES: dict[str, Callable[[Stored], str]] = {
    "comparison": _comparison,
    "headlines": _headlines,
    "forecasts": _forecasts,
    "timely": _timely,
}
