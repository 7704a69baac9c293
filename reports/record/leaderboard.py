"""leaderboard.md: every method under three questions, and which of them beat counting."""

from dataclasses import dataclass

import pandas as pd

from mdbench import Results, markdown_text
from record.leads import Lead, leads
from record.section import table
from record.stored import BOARDS, Stored

QUESTIONS = {"random folds": "kfold", "unseen papers": "by-paper", "later papers": "temporal"}
METRICS = ("auc", "ap")

_OPENING = """# Leaderboard

Every method, classical and deep, with one seed. Your own method can [join these boards]\
(../docs/boards.md) without fitting the others. Each cell is AUC / AP: the \
mean of five folds, or of the rolling cuts for later papers. **Bold** beats counting: it is above \
the strongest floor, `degree` or `paper-count`, with p < 0.05 after Holm's correction for the \
methods in the column. A table above each board gives those leads, with their 95% intervals.

| column | question |
| --- | --- |
| random folds | Can it recover pairs hidden at random? Papers report this. |
| unseen papers | Can it find what another study reports? |
| later papers | Can it find what is reported next? |

† Its design or some defaults were chosen on this dataset. A label that ends in `-tuned` chose its \
parameters from [its search space](../docs/suites.md#tuning), by the AUC on validation pairs of \
each split. The spaces were fixed before any tuned figure was seen. A label that ends in `-early` \
is a [network](../docs/networks.md) that stops on validation pairs. The three slowest networks \
were not run that way, and only the three quickest ran on the two larger datasets. The time is \
that of a fit on a random fold, tuning included, on a busy machine."""


@dataclass(frozen=True)
class Question:
    title: str
    figures: pd.DataFrame
    """The mean of each model and metric."""
    leads: dict[str, dict[str, Lead]]
    """By metric and model."""

    def winners(self, metric: str) -> list[str]:
        """The models that beat counting."""
        return [model for model, lead in self.leads.get(metric, {}).items() if lead.is_significant]

    def cell(self, model: str) -> str:
        if model not in self.figures.index:
            return ""
        texts = {metric: f"{self.figures.loc[model, metric]:.3f}" for metric in METRICS}
        return " / ".join(
            f"**{text}**" if model in self.winners(metric) else text
            for metric, text in texts.items()
        )


def leaderboard_page(stored: Stored) -> str:
    blocks = [_OPENING]
    for dataset, suite in BOARDS.items():
        if stored.has(suite):
            blocks += [f"## {dataset}", *_board(stored.results(suite), suite)]
    if all(map(stored.has, (*BOARDS.values(), "tuned-for-ap"))):
        blocks += ["## What tuning changes", *_tuning(stored)]
    if stored.has("leaks"):
        blocks += ["## What leaks add", *_leaks(stored.results("leaks"))]
    return "\n\n".join(blocks) + "\n"


def questions(results: Results) -> list[Question]:
    def question(title: str, protocol: str) -> Question:
        rows = results.table.query("protocol == @protocol and status == 'ok'")
        figures = rows.pivot(index="model", columns="metric", values="mean")
        return Question(title, figures, {each: leads(results, protocol, each) for each in METRICS})

    return [question(*each) for each in QUESTIONS.items()]


def _board(results: Results, suite: str) -> list[str]:
    asked, developed = questions(results), set(results.table.query("development")["model"])

    def named(model: str) -> str:
        return markdown_text(model) + (" †" if model in developed else "")

    answers = []
    for question in asked:
        for metric, by_model in question.leads.items():
            for model in question.winners(metric) or list(by_model)[:1]:
                lead = by_model[model]
                against_floor = [lead.reference, lead.gap, lead.verdict]
                answers.append([question.title, metric.upper(), named(model), *against_floor])
    times = results.times.query("protocol == 'kfold'").set_index("model")["seconds_per_fit"]
    rows = [
        [named(model), *(each.cell(model) for each in asked), _seconds(times.get(model))]
        for model in asked[1].figures.sort_values("ap", ascending=False, kind="stable").index
    ]
    return [
        "Every method that beats counting or, where none does, the best method.",
        table(["on", "by", "method", "strongest floor", "lead", "test"], answers),
        "In order of AP on unseen papers. For intervals, tests and curves, [draw the report]"
        f"(README.md) of `{suite}`.",
        table(["method", *QUESTIONS, "s a fit"], rows),
    ]


def _tuning(stored: Stored) -> list[str]:
    runs = [(dataset, suite, suite, "-tuned") for dataset, suite in BOARDS.items()]
    runs.insert(1, ("HMDD v2.0, tuned by AP", "tuned-for-ap", "board-hmdd2", "-tuned-for-ap"))
    rows = []
    for dataset, suite, defaults, ending in runs:
        both = questions(stored.results(suite)), questions(stored.results(defaults))
        for tuned, plain in zip(*both, strict=True):
            for metric in METRICS:
                rows.append(
                    [dataset, tuned.title, metric.upper(), *_gains(tuned, plain, metric, ending)]
                )
    header = ["data", "on", "by", "median gain", "largest gain", "largest loss"]
    return [
        "Each tuned method against itself at its defaults. The last two columns are about the "
        "tuned methods: the best of them against the strongest floor, and how many beat it. "
        "The intervals have no correction, and the tests have. The rows that are tuned by AP are "
        "corrected for 16 methods and not for a whole board, so the same lead passes more easily.",
        table([*header, "best, against the floor", "beat counting"], rows),
    ]


def _gains(tuned: Question, plain: Question, metric: str, ending: str) -> list[str]:
    own = {model: lead for model, lead in tuned.leads[metric].items() if model.endswith(ending)}
    means = pd.Series({model.removesuffix(ending): lead.mean for model, lead in own.items()})
    gains = means - plain.figures[metric][means.index]
    best = next(iter(own.values()))
    return [
        f"{gains.median():+z.3f}",
        f"{gains.max():+z.3f} {gains.idxmax()}",
        f"{gains.min():+.3f} {gains.idxmin()}" if gains.min() <= -0.0005 else "none",
        f"{best.model.removesuffix(ending)} {best.gap}",
        f"{sum(lead.is_significant for lead in own.values())} of {len(own)}",
    ]


def _leaks(results: Results) -> list[str]:
    gains = results.leaks.query("metric == 'auc'").sort_values("difference", ascending=False)
    rows = [
        [
            markdown_text(row["model"]),
            *(f"{row[column]:.3f}" for column in ("honest", "leaking")),
            f"{row['difference']:+z.3f}",
        ]
        for row in gains.to_dict("records")
        if row["difference"]
    ]
    return [
        "The AUC on random folds of HMDD v2.0 when the same similarities are built from all pairs, "
        "held-out ones included, as the field often does. The leaking figures are not results. "
        "Methods that the leak does not reach are left out: they use no similarities or, like "
        "`agaemd`, build their own.",
        table(["method", "from training pairs", "from all pairs", "gain"], rows),
    ]


def _seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.2f}"
