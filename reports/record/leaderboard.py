"""leaderboard.md: every method under four questions, and which of them beat counting."""

from dataclasses import dataclass

import pandas as pd

from mdbench import markdown_text
from record.leads import Lead, leads
from record.section import table
from record.stored import Stored

SUITES = {
    "HMDD v2.0": ("leaderboard", "forecast-hmdd2"),
    "HMDD v3.2": ("leaderboard-hmdd3.2", "forecast-hmdd3.2"),
}
_OPENING = """# Leaderboard

Every method, classical and deep, at its defaults and with one seed. Each cell is AUC / AP: the \
mean of five folds, or of the rolling cuts for later papers. **Bold** beats counting: it is above \
the strongest floor, `degree` or `paper-count`, with p < 0.05 after Holm's correction for the \
methods in the column. A table above each board gives those leads, with their 95% intervals.

| column | question |
| --- | --- |
| random folds | Can it recover pairs hidden at random? Papers report this. |
| with leaks | The same, with similarities built from all pairs, held-out ones included, as the \
field often does. These are not results, and none is bold. |
| unseen papers | Can it find what another study reports? |
| later papers | Can it find what is reported next? |

† Its design or some defaults were chosen on this dataset. A label that ends in `-early` is a \
[network](../docs/networks.md) that stops on validation pairs. The three slowest were not run that \
way, and only the three quickest ran on HMDD v3.2. `agaemd` builds its own similarities, so the \
leak does not reach it. The time is that of a fit on a random fold."""


@dataclass(frozen=True)
class Question:
    title: str
    figures: pd.DataFrame
    """The mean of each model and metric."""
    leads: dict[str, dict[str, Lead]]
    """By metric and model. Figures that leak have none."""

    def winners(self, metric: str) -> list[str]:
        """The models that beat counting."""
        return [model for model, lead in self.leads.get(metric, {}).items() if lead.is_significant]

    def cell(self, model: str) -> str:
        if model not in self.figures.index:
            return ""
        texts = {metric: f"{self.figures.loc[model, metric]:.3f}" for metric in ("auc", "ap")}
        return " / ".join(
            f"**{text}**" if model in self.winners(metric) else text
            for metric, text in texts.items()
        )


def leaderboard_page(stored: Stored) -> str:
    blocks = [_OPENING]
    for dataset, suites in SUITES.items():
        if all(map(stored.has, suites)):
            blocks += [f"## {dataset}", *_dataset(stored, *suites)]
    return "\n\n".join(blocks) + "\n"


def _dataset(stored: Stored, folds: str, papers: str) -> list[str]:
    random = _question(stored, "random folds", folds, "kfold", "leak-free")
    leaking = _question(stored, "with leaks", folds, "kfold", "published")
    unseen = _question(stored, "unseen papers", papers, "by-paper", "leak-free")
    later = _question(stored, "later papers", papers, "temporal", "leak-free")
    results = stored.results(folds)
    developed = set(results.table.query("development")["model"])

    def named(model: str) -> str:
        return markdown_text(model) + (" †" if model in developed else "")

    answers = []
    for question in (random, unseen, later):
        for metric, by_model in question.leads.items():
            for model in question.winners(metric) or list(by_model)[:1]:
                lead = by_model[model]
                against_floor = [lead.reference, lead.gap, lead.verdict]
                answers.append([question.title, metric.upper(), named(model), *against_floor])
    times = results.times.query("similarity == 'leak-free'").set_index("model")["seconds_per_fit"]
    questions = random, leaking, unseen, later
    rows = [
        [
            named(model),
            *(each.cell(model) for each in questions),
            _seconds(times.get(model)),
        ]
        for model in unseen.figures.sort_values("ap", ascending=False).index
    ]
    return [
        "Every method that beats counting or, where none does, the best method.",
        table(["on", "by", "method", "strongest floor", "lead", "test"], answers),
        "In order of AP on unseen papers. For intervals, tests and curves, [draw the reports]"
        f"(README.md) of `{folds}` and `{papers}`.",
        table(["method", *(each.title for each in questions), "s a fit"], rows),
    ]


def _question(stored: Stored, title: str, suite: str, protocol: str, recipe: str) -> Question:
    results = stored.results(suite)
    here = f"protocol == '{protocol}' and similarity == '{recipe}'"
    rows = results.table.query(f"{here} and status == 'ok'")
    figures = rows.pivot(index="model", columns="metric", values="mean")
    metrics = () if rows["leaks"].any() else ("auc", "ap")
    return Question(title, figures, {each: leads(results, protocol, each) for each in metrics})


def _seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.2f}"
