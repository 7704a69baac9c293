"""The sentences that a report opens with."""

import math
from collections.abc import Iterator, Sequence

from mdbench.report.comparison import Comparison
from mdbench.report.marks import Row
from mdbench.report.table import difference, p_text
from mdbench.results.uncertainty import LEVEL

_MOST_NAMED = 4


def answer(
    comparison: Comparison, tests: list[Row], warm: list[Row], leaks: list[Row]
) -> list[str]:
    """Who is best, whether that is significant, whether it beats degree, and what leaks add."""
    return list(_Answer(comparison, tests).sentences(warm, leaks))


class _Answer:
    def __init__(self, comparison: Comparison, tests: list[Row]) -> None:
        self.comparison = comparison
        self.tests = tests
        self.introduced: set[str] = set()

    def sentences(self, warm: list[Row], leaks: list[Row]) -> Iterator[str]:
        headline, *others = self.comparison.metrics
        best, *rivals = self.comparison.ranked(headline)
        if rivals:
            yield f"Best by {headline}: {self.names(self.leaders(headline))}, {best.mean:.4f}."
            yield self.lead(best, rivals[0])
            yield self.against_degree(best)
        else:
            name = self.names([best.model])
            yield f"Only {name} competes here, with {headline} {best.mean:.4f}."
        if self.comparison.leaks or leaks:
            yield self.leak_gain(headline, leaks)
        if rivals:
            yield from self.by_other_metrics(others)
            yield from self.without_cold_pairs(warm)

    def names(self, models: Sequence[str]) -> str:
        """A model carries its marks the first time that it is named."""
        shown = models[:_MOST_NAMED]
        named = [m if m in self.introduced else self.comparison.marks.label(m) for m in shown]
        self.introduced.update(shown)
        if len(models) > len(shown):
            named.append(f"{len(models) - len(shown)} more")
        return _joined(named)

    def leaders(self, metric: str) -> tuple[str, ...]:
        ranked = self.comparison.ranked(metric)
        return tuple(row.model for row in ranked if row.mean == ranked[0].mean)

    def family(self, metric: str, against: str) -> dict[str, Row]:
        return {t.model: t for t in self.tests if (t.metric, t.against) == (metric, against)}

    def unbeaten(self, metric: str) -> list[str]:
        """The models that the best is not significantly ahead of, closest first."""
        tests = self.family(metric, "best")
        rivals = (row.model for row in self.comparison.ranked(metric)[1:])
        return [model for model in rivals if model not in tests or tests[model].p_holm >= LEVEL]

    def lead(self, best: Row, second: Row) -> str:
        if best.mean == second.mean:
            return "They are level, so none has a lead."
        test = self.family(best.metric, "best").get(second.model)
        lead = f"Its lead of {_gap(best.mean - second.mean)} over {self.names([second.model])}"
        if test is None:
            reason = best.untested or second.untested
            return f"{lead} was not tested: {reason}." if reason else f"{lead} was not tested."
        sentence = f"{lead} {_significance(test.p_holm)}."
        if others := [model for model in self.unbeaten(best.metric) if model != second.model]:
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
            if not rivals or not self.family(metric, "best"):
                verdict = "not tested"
            else:
                verdict = "no clear lead" if self.unbeaten(metric) else "significant"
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

    def leak_gain(self, metric: str, leaks: list[Row]) -> str:
        rows = [row for row in leaks if row.metric == metric and not math.isnan(row.difference)]
        if not rows:
            opening = "These figures leak. " if self.comparison.leaks else ""
            return f"{opening}What leaks add under this recipe was not measured."
        # A model that uses no similarity would always make the least gain zero.
        moved = sorted((row for row in rows if row.difference), key=lambda row: row.difference)
        if not moved:
            return f"Under this recipe, leaks change no method's {metric}."
        if self.comparison.leaks:
            opening = f"What leaks add to {metric}, against this recipe built from training pairs"
        else:
            opening = f"What leaks would add to {metric}, were this recipe built from all pairs"
        if len(moved) == 1:
            return f"{opening}: {self.gain(moved[0])}."
        return f"{opening}: most, {self.gain(moved[-1])}; least, {self.gain(moved[0])}."

    def gain(self, leak: Row) -> str:
        shown = difference(leak)
        gain = f"{shown.text} {shown.interval_text}".strip()
        return f"{gain} for {self.names([leak.model])} ({leak.honest:.4f} to {leak.leaking:.4f})"


def _significance(p: float) -> str:
    shown = p_text(p) if p_text(p).startswith("<") else f"= {p_text(p)}"
    return f"is {'significant' if p < LEVEL else 'not significant'} (p {shown})"


def _gap(difference: float) -> str:
    return f"{difference:.4f}" if difference >= 0.00005 else "under 0.0001"


def _joined(items: list[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
