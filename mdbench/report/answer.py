"""The sentences that a report opens with."""

import math
from collections.abc import Iterator, Sequence

from mdbench.report.comparison import Comparison
from mdbench.report.leaks import gains, honest_twin
from mdbench.report.marks import Row
from mdbench.report.table import p_text

LEVEL = 0.05
_MOST_NAMED = 4


def answer(
    comparison: Comparison, tests: list[Row], warm: list[Row], found: list[Comparison]
) -> list[str]:
    """Who is best, whether that is significant, whether it beats degree, and what leaks add."""
    return list(_Answer(comparison, tests).sentences(warm, found))


class _Answer:
    def __init__(self, comparison: Comparison, tests: list[Row]) -> None:
        self.comparison = comparison
        self.tests = tests
        self.introduced: set[str] = set()

    def sentences(self, warm: list[Row], found: list[Comparison]) -> Iterator[str]:
        headline, *others = self.comparison.metrics
        best, *rivals = self.comparison.ranked(headline)
        if rivals:
            yield f"Best by {headline}: {self.names(self.leaders(headline))}, {best.mean:.4f}."
            yield self.lead(best, rivals[0])
            yield self.against_degree(best)
        else:
            name = self.names([best.model])
            yield f"Only {name} competes here, with {headline} {best.mean:.4f}."
        if self.comparison.leaks:
            yield self.leak_gain(headline, found)
        if rivals:
            yield from self.by_other_metrics(others)
            yield from self.without_cold_pairs(warm)

    def names(self, models: Sequence[str]) -> str:
        """A model carries its marks the first time that it is named."""
        shown = models[:_MOST_NAMED]
        named = [m if m in self.introduced else self.comparison.marks.label(m) for m in shown]
        self.introduced.update(shown)
        return _joined(named + [f"{len(models) - len(shown)} more"] * (len(models) > len(shown)))

    def leaders(self, metric: str) -> tuple[str, ...]:
        ranked = self.comparison.ranked(metric)
        return tuple(row.model for row in ranked if row.mean == ranked[0].mean)

    def family(self, metric: str, against: str) -> dict[str, Row]:
        return {t.model: t for t in self.tests if (t.metric, t.against) == (metric, against)}

    def unbeaten(self, metric: str) -> list[str]:
        """The models that the best is not significantly ahead of, closest first."""
        tests = self.family(metric, "best")
        rivals = (row.model for row in self.comparison.ranked(metric)[1:])
        return [model for model in rivals if not _p(tests.get(model)) < LEVEL]

    def lead(self, best: Row, second: Row) -> str:
        if best.mean == second.mean:
            return "They are level, so none has a lead."
        p = _p(self.family(best.metric, "best").get(second.model))
        gap, name = _gap(best.mean - second.mean), self.names([second.model])
        sentence = f"Its lead of {gap} over {name} {_significance(p)}."
        others = [model for model in self.unbeaten(best.metric) if model != second.model]
        if others and not math.isnan(p):
            return f"{sentence} It has no significant lead over {self.names(others)}."
        return sentence

    def against_degree(self, best: Row) -> str:
        tests = self.family(best.metric, "degree")
        if not tests:
            return "There is no test against degree."
        if (test := tests.get(best.model)) is None or test.difference <= 0:
            return "No method beats degree, which only multiplies counts of known pairs."
        ahead = sum(other.difference > 0 and other.p_holm < LEVEL for other in tests.values())
        return (
            f"It is {_gap(test.difference)} above degree, which {_significance(test.p_holm)}. "
            f"Methods significantly above degree: {ahead} of {len(tests)}."
        )

    def by_other_metrics(self, metrics: list[str]) -> Iterator[str]:
        wins: dict[tuple[str, ...], list[str]] = {}
        for metric in metrics:
            best, *rivals = self.comparison.ranked(metric)
            verdict = "significant" if rivals and not self.unbeaten(metric) else "no clear lead"
            won = f"{metric} ({best.mean:.4f}, {verdict})"
            wins.setdefault(self.leaders(metric), []).append(won)
        if wins:
            yield " ".join(
                f"Best by {_joined(won)}: {self.names(who)}." for who, won in wins.items()
            )

    def without_cold_pairs(self, warm: list[Row]) -> Iterator[str]:
        if rows := [row for row in warm if row.cold_share > 0 and not math.isnan(row.warm_auc)]:
            by_auc = max(rows, key=lambda row: row.warm_auc)
            by_ap = max(rows, key=lambda row: row.warm_ap)
            yield (
                f"With cold pairs left out, best by auc: {self.names([by_auc.model])}, "
                f"{by_auc.warm_auc:.4f}; by ap: {self.names([by_ap.model])}, {by_ap.warm_ap:.4f}."
            )

    def leak_gain(self, metric: str, found: list[Comparison]) -> str:
        twin = honest_twin(self.comparison, found)
        if twin is None or not (by_model := gains(self.comparison, twin, metric)):
            return (
                "These figures leak. Run the leak-free recipe beside this one to see by how much."
            )
        # A model that uses no similarity would always make the least gain zero.
        moved = sorted((gain, model) for model, gain in by_model.items() if gain)
        if not moved:
            return f"Against {twin.similarity}, leaks changed no method's {metric}."
        ends = dict.fromkeys([moved[0], moved[-1]])
        span = " to ".join(f"{gain:+.4f} for {self.names([model])}" for gain, model in ends)
        return f"What leaks add to {metric}, against {twin.similarity}: {span}."


def _p(test: Row | None) -> float:
    return math.nan if test is None else float(test.p_holm)


def _significance(p: float) -> str:
    if math.isnan(p):
        return "could not be tested"
    shown = p_text(p) if p_text(p).startswith("<") else f"= {p_text(p)}"
    return f"is {'significant' if p < LEVEL else 'not significant'} (p {shown})"


def _gap(difference: float) -> str:
    return f"{difference:.4f}" if difference >= 0.00005 else "under 0.0001"


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
