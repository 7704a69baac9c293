"""The sentences that a report opens with."""

import math
from collections.abc import Iterator, Sequence

from mdbench.report.comparison import Comparison
from mdbench.report.explanations import FLOORS, common_papers_meaning, joined, matched_meaning
from mdbench.report.marks import Row
from mdbench.report.table import difference, p_text
from mdbench.results.uncertainty import LEVEL
from mdbench.suite.read import FLOOR

_MOST_NAMED = 4


def answer(
    comparison: Comparison, tests: list[Row], warm: list[Row], leaks: list[Row]
) -> list[str]:
    """Who is best, whether that is significant, whether it beats the floors, and what leaks add."""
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
            yield from self.against_floors(best)
        else:
            name = self.names([best.model])
            yield f"Only {name} competes here, with {headline} {best.mean:.4f}."
        yield from self.beyond_popularity(best)
        if self.comparison.common_papers is not None:
            yield common_papers_meaning(self.comparison.common_papers)
        if self.comparison.leaks or leaks:
            yield self.leak_gain(headline, leaks)
        if rivals:
            yield from self.by_other_metrics(
                [metric for metric in others if metric != self.comparison.matched_metric]
            )
            yield from self.without_cold_pairs(warm)

    def names(self, models: Sequence[str]) -> str:
        """A model carries its marks the first time that it is named."""
        shown = models[:_MOST_NAMED]
        named = [m if m in self.introduced else self.comparison.marks.label(m) for m in shown]
        self.introduced.update(shown)
        if len(models) > len(shown):
            named.append(f"{len(models) - len(shown)} more")
        return joined(named)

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

    def against_floors(self, best: Row) -> Iterator[str]:
        floors = self.comparison.floors
        if FLOOR not in floors:
            yield f"There is no test against {FLOOR}."
        level = [floor for floor, label in floors.items() if label in self.leaders(best.metric)]
        if level:
            unbeaten = (f"No method beats {floor}, which {FLOORS[floor]}." for floor in level)
            yield " ".join(["The best is a floor.", *unbeaten])
        for floor in floors:
            if floor not in level:
                yield self.against_floor(best, floor)

    def against_floor(self, best: Row, floor: str) -> str:
        tests = self.family(best.metric, floor)
        if (test := tests.get(best.model)) is None:
            return f"There is no test against {floor}."
        name = self.names([best.model])
        sentence = (
            f"{name} is {_gap(test.difference)} above {floor}, which {_significance(test.p_holm)}."
        )
        methods = [each for each in tests.values() if not self.is_floor(each.model)]
        if not methods:
            return sentence
        ahead = sum(each.difference > 0 and each.p_holm < LEVEL for each in methods)
        return f"{sentence} Methods significantly above {floor}: {ahead} of {len(methods)}."

    def is_floor(self, model: str) -> bool:
        return model in self.comparison.floors.values()

    def beyond_popularity(self, best: Row) -> Iterator[str]:
        if (own := self.comparison.matched.get(best.model)) is None:
            return
        if own.status != "ok":
            yield f"There is no {own.metric}: {own.reason.rstrip('.')}."
            return
        sentences = [f"By {own.metric}, {self.matched_figure(own)}."]
        measured = (row for row in self.comparison.matched.values() if row.status == "ok")
        if (highest := max(measured, key=lambda row: row.mean)).mean > own.mean:
            sentences.append(f"Highest of all, {self.matched_figure(highest)}.")
        yield " ".join([*sentences, matched_meaning(own.metric)])

    def matched_figure(self, row: Row) -> str:
        figure = f"{self.names([row.model])} scores {row.mean:.4f}"
        if math.isnan(row.p_holm):
            return figure
        if row.p_holm >= LEVEL:
            return f"{figure}, not significantly different from 0.5 ({_p(row.p_holm)})"
        side = "above" if row.mean > 0.5 else "below"
        return f"{figure}, significantly {side} 0.5 ({_p(row.p_holm)})"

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
                f"Best by {joined(won)}: {self.names(who)}." for who, won in wins.items()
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
    return f"is {'significant' if p < LEVEL else 'not significant'} ({_p(p)})"


def _p(p: float) -> str:
    return f"p {p_text(p)}" if p_text(p).startswith("<") else f"p = {p_text(p)}"


def _gap(difference: float) -> str:
    return f"{difference:.4f}" if difference >= 0.00005 else "under 0.0001"
