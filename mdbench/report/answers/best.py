"""The answer of one comparison: who is best, and whether that means anything."""

import math
from collections.abc import Iterator

from mdbench.core.text import joined
from mdbench.report.answers.gaps import ModelNames, gap_text, significance
from mdbench.report.comparison import Comparison
from mdbench.report.explanations import FLOORS, counted
from mdbench.report.marks import Row
from mdbench.report.table_parts import difference, p_value
from mdbench.results.uncertainty import LEVEL
from mdbench.suite.read import FLOOR


class Answer:
    """The sentences on one comparison. None repeats a p-value that an earlier one gave."""

    def __init__(self, comparison: Comparison, warm: list[Row], leaks: list[Row]) -> None:
        self.comparison = comparison
        self.metric = comparison.metrics[0]
        self.ranked = comparison.ranked(self.metric)
        self.warm = [row for row in warm if row.cold_share > 0 and not math.isnan(row.warm_auc)]
        self.leaks = [r for r in leaks if r.metric == self.metric and not math.isnan(r.difference)]
        self.names = ModelNames(comparison.marks.label)
        self.told: set[str] = set()
        """The models whose gap to the subject has been given."""

    @property
    def subject(self) -> Row:
        """The figure that the answer is about."""
        return self.ranked[0]

    def sentences(self) -> Iterator[str]:
        comparison, has_rivals = self.comparison, len(self.ranked) > 1
        if has_rivals:
            yield from self.standing()
            yield from self.against_floors()
        else:
            name = self.names(self.subject.model)
            yield f"Only {name} competes here, with {self.metric} {self.subject.mean:.4f}."
        yield from self.beyond_popularity()
        if share := comparison.common_papers:
            yield f"Of the held-out pairs, {share:.1%} have a paper in common with training."
        elif share is not None:
            yield "No held-out pair has a paper in common with training."
        if comparison.leaks or self.leaks:
            yield self.leak_gain()
        others = [m for m in comparison.metrics_to_summarise[1:] if m != comparison.matched_metric]
        others = [metric for metric in others if comparison.ranked(metric)]
        if has_rivals and others:
            yield self.by_other_metrics(others)
        if has_rivals and self.warm:
            yield self.without_cold_pairs()

    def standing(self) -> Iterator[str]:
        best, second, *_ = self.ranked
        yield f"Best by {self.metric}: {self.names(*self.leaders(self.metric))}, {best.mean:.4f}."
        if best.mean == second.mean:
            yield "They are level, so none has a lead."
            return
        lead = f"Its lead of {gap_text(best.mean - second.mean)} over {self.names(second.model)}"
        sentence = f"{lead} {self.verdict(second)}."
        others = [model for model in self.unbeaten(self.metric) if model != second.model]
        if others and self.comparison.gap(self.metric, best.model, second.model):
            sentence += f" It has no significant lead over {self.names(*others)}."
        yield sentence

    def verdict(self, rival: Row) -> str:
        """What the test says of the subject's gap to `rival`, as a predicate."""
        self.told.add(rival.model)
        if gap := self.comparison.gap(self.metric, self.subject.model, rival.model):
            return significance(gap.p)
        reason = self.subject.untested or rival.untested
        return f"was not tested: {reason}" if reason else "was not tested"

    def leaders(self, metric: str) -> tuple[str, ...]:
        ranked = self.comparison.ranked(metric)
        return tuple(row.model for row in ranked if row.mean == ranked[0].mean)

    def unbeaten(self, metric: str) -> list[str]:
        """The models that the best is not significantly ahead of, closest first."""
        best, *rivals = (row.model for row in self.comparison.ranked(metric))
        return [model for model in rivals if not self.comparison.beats(metric, best, model)]

    def against_floors(self) -> Iterator[str]:
        floors = self.comparison.floors
        if FLOOR not in floors:
            yield f"There is no test against {FLOOR}."
        level = {
            name: label for name, label in floors.items() if label in self.leaders(self.metric)
        }
        if level:
            unbeaten = (f"No method beats {level[name]}, which {FLOORS[name]}." for name in level)
            yield " ".join(["The best is a floor.", *unbeaten])
        for label in floors.values():
            if label not in level.values() and (sentences := list(self.against_floor(label))):
                yield " ".join(sentences)

    def against_floor(self, floor: str) -> Iterator[str]:
        comparison, subject = self.comparison, self.subject
        if floor != subject.model and floor not in self.told:
            if not (gap := comparison.gap(self.metric, subject.model, floor)):
                yield f"There is no test against {floor}."
                return
            self.told.add(floor)
            side = "above" if gap.difference > 0 else "below"
            where = f"{gap_text(gap.difference)} {side}" if gap.difference else "level with"
            yield f"{self.names(subject.model)} is {where} {floor}, which {significance(gap.p)}."
        methods = [row.model for row in self.ranked if not comparison.is_floor(row.model)]
        if tested := [model for model in methods if comparison.gap(self.metric, model, floor)]:
            ahead = sum(comparison.beats(self.metric, model, floor) for model in tested)
            yield f"Methods significantly above {floor}: {ahead} of {len(tested)}."

    def beyond_popularity(self) -> Iterator[str]:
        own = self.comparison.matched.get(self.subject.model)
        # If matched-auc is the main metric, the first sentences have already compared it with 0.5.
        if own is None or (own.metric == self.metric and len(self.ranked) > 1):
            return
        if own.status != "ok":
            yield f"There is no {own.metric}: {own.reason.rstrip('.')}."
            return
        sentence = f"By {own.metric}, {self.matched_figure(own)}."
        if (highest := self.comparison.ranked(own.metric)[0]).mean > own.mean:
            sentence += f" Highest of all, {self.matched_figure(highest)}."
        yield sentence

    def matched_figure(self, row: Row) -> str:
        figure = f"{self.names(row.model)} scores {row.mean:.4f}"
        gap = self.comparison.gap(row.metric, row.model, self.comparison.floors.get(FLOOR, ""))
        if math.isnan(p := gap.p if gap else row.p_holm):
            return figure
        if p >= LEVEL:
            return f"{figure}, not significantly different from 0.5 ({p_value(p)})"
        return (
            f"{figure}, significantly {'above' if row.mean > 0.5 else 'below'} 0.5 ({p_value(p)})"
        )

    def by_other_metrics(self, metrics: list[str]) -> str:
        wins: dict[tuple[str, ...], list[str]] = {}
        for metric in metrics:
            won = f"{metric} ({self.comparison.ranked(metric)[0].mean:.4f}, {self.lead_by(metric)})"
            wins.setdefault(self.leaders(metric), []).append(won)
        return " ".join(f"Best by {joined(won)}: {self.names(*who)}." for who, won in wins.items())

    def lead_by(self, metric: str) -> str:
        best, *rivals = (row.model for row in self.comparison.ranked(metric))
        if not any(self.comparison.gap(metric, best, rival) for rival in rivals):
            return "not tested"
        return "no clear lead" if self.unbeaten(metric) else "significant"

    def without_cold_pairs(self) -> str:
        by_auc = max(self.warm, key=lambda row: row.warm_auc)
        by_ap = max(self.warm, key=lambda row: row.warm_ap)
        return (
            f"With cold pairs left out, best by auc: {self.names(by_auc.model)}, "
            f"{by_auc.warm_auc:.4f}; by ap: {self.names(by_ap.model)}, {by_ap.warm_ap:.4f}."
        )

    def leak_gain(self) -> str:
        if not self.leaks:
            return "These figures leak. What leaks add under this recipe was not measured."
        # A model that uses no similarity would always make the least gain zero.
        moved = sorted((row for row in self.leaks if row.difference), key=lambda r: r.difference)
        if not moved:
            return f"Under this recipe, leaks change no method's {self.metric}."
        if self.comparison.leaks:
            opening = f"add to {self.metric}, against this recipe built from training pairs"
        else:
            opening = f"would add to {self.metric}, were this recipe built from all pairs"
        if len(moved) == 1:
            return f"What leaks {opening}: {self.gain(moved[0])}."
        gains = [f"most, {self.gain(moved[-1])}", f"least, {self.gain(moved[0])}"]
        gains += [self.gain(row) for row in moved[1:-1] if row.model == self.comparison.focus]
        return f"What leaks {opening}: {'; '.join(gains)}."

    def gain(self, leak: Row) -> str:
        shown = difference(leak)
        gain = f"{shown.text} {shown.interval_text}".strip()
        return f"{gain} for {self.names(leak.model)} ({leak.honest:.4f} to {leak.leaking:.4f})"


def grid_answer(grid: Comparison) -> Iterator[str]:
    metric = grid.metrics[0]
    ranked = grid.ranked(metric)
    highest, lowest, points = ranked[0], ranked[-1], counted(len(ranked), "point")
    yield f"Over the grid's {points}, {metric} runs from {lowest.mean:.4f} to {highest.mean:.4f}."
    if len(ranked) > 1:
        label = grid.marks.label
        yield f"It is highest at {label(highest.model)}, and lowest at {label(lowest.model)}."
    for floor in grid.floors_beside(metric):
        above = sum(row.mean > floor.mean for row in ranked)
        yield (
            f"The floor {floor.model} scores {floor.mean:.4f}. Points above it, untested: "
            f"{above} of {len(ranked)}."
        )
    yield "The highest was picked on the test folds, so it is too high to report as a result."
