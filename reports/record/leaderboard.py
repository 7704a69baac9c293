"""leaderboard.md: every method under four questions, and which of them beat counting."""

from dataclasses import dataclass

import pandas as pd

from mdbench import markdown_text
from record.section import table
from record.stored import Stored

FLOORS = ("degree", "paper-count")
SUITES = {
    "HMDD v2.0": ("leaderboard", "forecast-hmdd2"),
    "HMDD v3.2": ("leaderboard-hmdd3.2", "forecast-hmdd3.2"),
}
_OPENING = """# Leaderboard

Every method, classical and deep, at its defaults and with one seed. Each cell is AUC / AP: the \
mean of five folds, or of three cuts for later papers. **Bold** beats counting: it is above \
`degree`, and above `paper-count` where that runs, with p < 0.05 after Holm's correction for the \
methods in the column.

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
    winners: dict[str, list[str]]
    """The models that beat counting, by metric."""

    def cell(self, model: str) -> str:
        if model not in self.figures.index:
            return ""
        texts = {metric: f"{self.figures.loc[model, metric]:.3f}" for metric in ("auc", "ap")}
        return " / ".join(
            f"**{text}**" if model in self.winners[metric] else text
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

    answers = [
        [each.title, *(", ".join(map(named, best)) or "none" for best in each.winners.values())]
        for each in (random, unseen, later)
    ]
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
        table(["on", "beat counting in AUC", "beat counting in AP"], answers),
        "In order of AP on unseen papers. For intervals, tests and curves, [draw the reports]"
        f"(README.md) of `{folds}` and `{papers}`.",
        table(["method", *(each.title for each in questions), "s a fit"], rows),
    ]


def _question(stored: Stored, title: str, suite: str, protocol: str, recipe: str) -> Question:
    results = stored.results(suite)
    here = f"protocol == '{protocol}' and similarity == '{recipe}'"
    rows = results.table.query(f"{here} and status == 'ok'")
    figures = rows.pivot(index="model", columns="metric", values="mean")
    tests = results.tests.query(f"{here} and difference > 0 and p_holm < 0.05")
    floors = {floor for floor in FLOORS if floor in figures.index}
    beaten = tests[tests["against"].isin(floors)].groupby(["metric", "model"])["against"].nunique()
    winners = {
        metric: [
            model
            for model in figures.sort_values(metric, ascending=False).index
            if beaten.get((metric, model)) == len(floors) and not rows["leaks"].any()
        ]
        for metric in ("auc", "ap")
    }
    return Question(title, figures, winners)


def _seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.0f}" if seconds >= 10 else f"{seconds:.2f}"
