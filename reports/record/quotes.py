"""The passages of written pages that quote stored results.

Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from mdbench import joined
from mdbench.report.comparison import comparisons
from record.leaderboard import METRICS, QUESTIONS, questions
from record.leads import lead_over_others, leads
from record.section import table
from record.stored import BOARDS, Stored

_PASSAGE = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.S)
_QUOTING = ("README.md", "reports/findings.md", "reports/mdstack.md")
_TITLES = {
    "mdstack": "mdstack, our own",
    "degree": "`degree`, which only counts pairs",
    "paper-count": "`paper-count`, which only counts papers",
}
NETWORKS = ("nimcgcn", "mmgcn", "gaemda", "agaemd", "minimda", "mkgat", "lagcn")
FORECASTS = {
    "hmdd4-recent, `by-paper`": ("board-hmdd4-recent", "by-paper"),
    "hmdd4-recent, `temporal`": ("board-hmdd4-recent", "temporal"),
    "hmdd2 to the Huang set": ("unseen", "temporal"),
    "hmdd3.2, `by-paper`": ("board-hmdd3.2", "by-paper"),
    "hmdd3.2, `temporal`": ("board-hmdd3.2", "temporal"),
    "hmdd2, 10 x `by-paper`": ("papers", "by-paper"),
}


def quoting_pages(stored: Stored, root: Path) -> dict[Path, str]:
    """Each page that has such a passage, as it should read."""

    def renewed(match: re.Match[str]) -> str:
        return f"{match[1]}\n{_PASSAGES[match[2]](stored)}\n\n{match[3]}"

    pages = {path: path.read_text("utf-8") for path in map(root.joinpath, _QUOTING)}
    return {path: _PASSAGE.sub(renewed, text) for path, text in pages.items()}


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
        "† Its design or some defaults were chosen on this dataset. **Random folds** are what "
        f"papers report, but there {share:.0%} of the\nheld-out pairs come from a paper that is "
        "partly in training. **Unseen papers** holds whole papers out. **Beyond popularity** is "
        "the AUC\nthere among equally studied miRNAs, where 0.5 is chance."
    )


def _mdstack_leads(stored: Stored, suite: str) -> str:
    texts = []
    for papers, protocol in (("unseen", "by-paper"), ("later", "temporal")):
        lead = leads(stored.results(suite), protocol, "ap")["mdstack"]
        texts.append(f"{lead.ratio:.2f} times the strongest floor's on {papers} papers ({lead})")
    return " and\n  ".join(texts)


def _network_leads(stored: Stored) -> str:
    """Each network that beats counting or, if none does, the one that comes nearest."""
    found = [
        (f"`{model}` in {metric.upper()} on {question}", lead)
        for question, protocol in QUESTIONS.items()
        for metric in ("auc", "ap")
        for model, lead in leads(stored.results("board-hmdd2"), protocol, metric).items()
        if model.removesuffix("-early") in NETWORKS
    ]
    seven = "the [seven](../docs/networks.md)"
    if ahead := [f"{who} ({lead})" for who, lead in found if lead.is_significant]:
        return f"Of {seven}, these beat counting on HMDD v2.0, with no leak:\n  {'; '.join(ahead)}."
    who, lead = max(found, key=lambda each: each[1].ratio)
    return (
        f"None of {seven} is significantly better than counting on HMDD v2.0, with no leak. "
        f"The nearest is\n  {who} ({lead})."
    )


def _tuned_leads(stored: Stored) -> str:
    """In how many comparisons some tuned baseline beats counting, by question."""
    won = dict.fromkeys(QUESTIONS, 0)
    for suite in BOARDS.values():
        for question in questions(stored.results(suite)):
            winners = (question.winners(metric) for metric in METRICS)
            won[question.title] += sum(any("-tuned" in model for model in own) for own in winners)
    total = len(BOARDS) * len(METRICS)
    counts = [f"{count} of {total} comparisons on {title}" for title, count in won.items()]
    return (
        "Over three datasets, by AUC and AP, some tuned classical method beats counting in\n"
        f"  {joined(counts)}."
    )


def _headlines(stored: Stored) -> str:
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
- **Forecasts.** On HMDD v3.2, which is development data, the AP of [`mdstack`](mdstack.md) is
  {_mdstack_leads(stored, "board-hmdd3.2")}.
  On `hmdd4-recent`, which was untouched until its design was fixed, it is
  {_mdstack_leads(stored, "board-hmdd4-recent")}.
- **Tuned baselines.** {_tuned_leads(stored)}
- **Graph networks.** {_network_leads(stored)}
  The [leaderboard](leaderboard.md) has every method.
- **Leaks.** Building the same similarities from all pairs, as the field often does, moves AUC on \
HMDD v2.0 by {moves[0]},
  {moves[1]}, {moves[2]} and {moves[3]}. The [`hmdd2` report](README.md) has intervals.
- **Replication.** PMFMDA's and IMCMDA's 5-fold AUCs are reproduced: {measured}, for the published \
{published}. Three more
  of its baselines' are met only by degraded variants, and CMFMDA's is not met. The \
[replication record](replication.md) has every table."""


def _forecasts(stored: Stored) -> str:
    rows = []
    for title, (suite, protocol) in FORECASTS.items():
        lead = leads(stored.results(suite), protocol, "ap")["mdstack"]
        matched = means(stored, suite, protocol).loc["mdstack", "matched-auc"]
        against_floor = [f"`{lead.reference}`", f"{lead.ratio:.2f}", lead.gap, lead.verdict]
        rows.append([title, f"{lead.mean:.3f}", *against_floor, f"{matched:.3f}"])
    header = ["forecast", "`ap`", "strongest floor", "times its `ap`", "lead, with 95% interval"]
    return table([*header, "test", "`matched-auc`"], rows)


def _gaps(stored: Stored) -> str:
    rows = [
        [
            f"{each.dataset}, `{each.protocol}`",
            *(str(lead_over_others(each, "mdstack", metric)) for metric in ("auc", "ap")),
        ]
        for suite in ("mdstack-elsewhere", "board-hmdd3.2", "board-hmdd2", "unseen")
        for each in comparisons(stored.results(suite))
        if each.similarity == "leak-free" and each.protocol not in ("temporal", "by-paper")
    ]
    return table(["gaps and new entities", "lead in `auc`", "lead in `ap`"], rows)


def _ablation(stored: Stored) -> str:
    columns = {}
    for suite in ("mdstack-ablation-papers", "mdstack-ablation-pairs"):
        for each in comparisons(stored.results(suite)):
            figures = means(stored, suite, each.protocol)
            column = figures["ap"].map("{:.3f}".format)
            if "matched-auc" in figures:
                column += figures["matched-auc"].map(" ({:.3f})".format)
            columns[f"{each.dataset}, `{each.protocol}`"] = column
    models = [label for label in stored.suite(suite).models if label != "paper-count"]
    rows = [[model, *(column[model] for column in columns.values())] for model in models]
    return table(["model", *columns], rows)


def _unseen_papers(stored: Stored) -> str:
    found = leads(stored.results("papers"), "by-paper", "ap")
    published = next(lead for model, lead in found.items() if model != "mdstack")
    return (
        f"In AP there, the best published method is {published.model.upper()} ({published}).\n"
        f"mdstack's lead is {found['mdstack']}. Brackets are 95% intervals."
    )


def _timely(stored: Stored) -> str:
    auc, ap = (
        leads(stored.results("timely"), "official", each)["mdstack"] for each in ("auc", "ap")
    )
    return (
        f"On `timely` its `auc` is {auc.mean:.3f} ({auc}),\nand its `ap` is {ap.mean:.3f} ({ap})."
    )


_PASSAGES: dict[str, Callable[[Stored], str]] = {
    "comparison": _comparison,
    "headlines": _headlines,
    "forecasts": _forecasts,
    "gaps": _gaps,
    "ablation": _ablation,
    "timely": _timely,
    "unseen-papers": _unseen_papers,
}
