"""One leaderboard of every method in every comparison, which says who beats counting."""

import math
from collections.abc import Iterator
from statistics import fmean

from mdbench.core.text import joined
from mdbench.drawing.table import Datum, Sign, Table, marked, number
from mdbench.report.answers.gaps import ModelNames, place_text
from mdbench.report.comparison import Comparison
from mdbench.report.marks import MEANINGS

BEATS = Sign("✓", "+", "significantly above every floor of its column")
LOSES = Sign("✗", "-", "significantly below a floor")
_MOST_NAMED = 12
_NOTE = "note"
_EVERY = {1: "the one leak-free comparison", 2: "both leak-free comparisons"}


def has_overview(comparisons: list[Comparison]) -> bool:
    return len({(each.dataset, each.protocol) for each in _with_methods(comparisons)}) > 1


class Overview:
    """Every method in every comparison. Leaking recipes come last, and do not affect the order."""

    def __init__(self, comparisons: list[Comparison]) -> None:
        self.columns = sorted(_with_methods(comparisons), key=lambda each: each.leaks)
        self.honest = [each for each in self.columns if not each.leaks]
        self.first = self.columns[0]
        # A metric that some protocol skips is a poor one to compare by.
        metrics = dict.fromkeys(metric for each in self.columns for metric in each.metrics)
        self.metric = next(
            (m for m in metrics if all(m in each.metrics for each in self.columns)),
            self.first.metrics[0],
        )
        self.floors = {label for each in self.columns for label in each.floors.values()}
        self.models = sorted(
            dict.fromkeys(model for each in self.columns for model in each.outcomes),
            key=self._sort_key,
        )
        self.shared = [
            mark
            for mark in self.first.marks.shared
            if all(mark in each.marks.shared for each in self.columns)
        ]

    def table(self) -> Table:
        shown = self.first.chosen(self.models, self.floors)
        rows = [
            [
                Datum(model, marks=self._marks(model)),
                self._score(model),
                *(self._datum(each, model) for each in self.columns),
            ]
            for model in shown
        ]
        headings = [
            marked(self._name(each), [m for m in each.marks.shared if m not in self.shared])
            for each in self.columns
        ]
        explanation = (
            f"Mean {self.metric}, with the best of each column in bold. Columns have different "
            "test pairs, so compare within one. Wins are counted over the leak-free columns in "
            "which a method has a figure, and each column's tests are corrected apart."
        )
        notes = []
        if any(each.marks.notes for each in self.columns):
            notes.append("The leaderboards have notes on these figures.")
        if left_out := len(self.models) - len(shown):
            notes.append(f"Not shown: {left_out} of the {len(self.models)} models.")
        return Table(
            "overview",
            f"Overview by {self.metric}",
            ["model", "beats counting", *headings],
            rows,
            explanation,
            self._scope(),
            self.shared,
            notes,
            lead_row=shown.index(self.first.focus) if self.first.focus in shown else None,
        )

    def sentences(self) -> Iterator[str]:
        if not self.honest:
            yield "Every recipe here leaks, so these figures cannot show who beats counting."
            return
        names = ModelNames(lambda model: marked(model, self._marks(model)), _MOST_NAMED)
        methods = [model for model in self.models if model not in self.floors]
        if self.first.focus in methods:
            yield from self._of_focus(self.first.focus, names)
        count = len(self.honest)
        everywhere = _EVERY.get(count, f"all {count} leak-free comparisons")
        if always := [model for model in methods if len(self._wins(model)) == count]:
            yield f"Beating counting by {self.metric} in {everywhere}: {names(*always)}."
        else:
            yield f"No method beats counting by {self.metric} in {everywhere}."
        unbeaten = [m for m in methods if 0 < len(self._wins(m)) == len(self._ran(m)) < count]
        if unbeaten:
            yield f"Beating it wherever they ran, but not run everywhere: {names(*unbeaten)}."
        for each in self.columns:
            ran = [row.model for row in each.ranked(self.metric) if row.model in methods]
            winners = [model for model in ran if self._sign(each, model) == BEATS]
            where = self._name(each) + (", which leaks and does not count" if each.leaks else "")
            if not any(self._is_tested(each, model) for model in ran):
                yield f"In {where}, no method was tested against the floors."
                continue
            against = joined(list(each.floors.values()))
            who = f": {names(*winners)}" if winners else ""
            yield f"In {where}, {len(winners)} of {len(ran)} beat {against}{who}."

    def _of_focus(self, focus: str, names: ModelNames) -> Iterator[str]:
        wins, ran = self._wins(focus), self._ran(focus)
        yield (
            f"{names(focus)} beats counting by {self.metric} in {len(wins)} of the "
            f"{len(self.honest)} leak-free comparisons."
        )
        places = [
            f"{place_text(each.figures[focus, self.metric].mean, self._means(each))} in "
            f"{self._name(each)}"
            for each in ran
            if focus not in each.in_file_order
        ]
        if places:
            yield f"It is {joined(places)}."
        if lost := [self._name(each) for each in ran if self._sign(each, focus) == LOSES]:
            yield f"It is significantly below a floor in {joined(lost)}."
        if absent := [self._name(each) for each in self.honest if each not in ran]:
            yield f"It has no figure in {joined(absent)}."

    def _scope(self) -> dict[str, str]:
        """The labels that all columns share."""
        return {
            kind: label
            for kind, label in self.first.scope.items()
            if all(each.scope[kind] == label for each in self.columns)
        }

    def _name(self, column: Comparison) -> str:
        shared = self._scope()
        return " · ".join(label for kind, label in column.scope.items() if kind not in shared)

    def _marks(self, model: str) -> list[str]:
        marks = (mark for each in self.columns for mark in each.marks.of(model))
        return list(dict.fromkeys(mark if mark in MEANINGS else _NOTE for mark in marks))

    def _means(self, column: Comparison) -> list[float]:
        return [row.mean for row in column.ranked(self.metric)]

    def _ran(self, model: str) -> list[Comparison]:
        return [each for each in self.honest if (model, self.metric) in each.figures]

    def _wins(self, model: str) -> list[Comparison]:
        ranked = (each for each in self._ran(model) if model not in each.in_file_order)
        return [each for each in ranked if self._sign(each, model) == BEATS]

    def _sort_key(self, model: str) -> tuple[int, float]:
        """Methods are ordered by how often they beat the floors, and then by their mean rank."""
        ahead = [
            fmean(mean > row.mean for mean in self._means(each))
            for each in self.honest or self.columns
            if (row := each.figures.get((model, self.metric))) and not row.file_order
        ]
        return -len(self._wins(model)), fmean(ahead) if ahead else math.inf

    def _is_tested(self, column: Comparison, model: str) -> bool:
        """Whether a model was tested against every floor. If a floor failed, it was not."""
        failed = any(column.outcomes.get(floor) == "failed" for floor in self.floors)
        gaps = [column.gap(self.metric, model, floor) for floor in column.floors.values()]
        return bool(gaps) and all(gaps) and not failed

    def _sign(self, column: Comparison, model: str) -> Sign | None:
        floors = column.floors.values()
        if model in self.floors:
            return None
        if any(column.beats(self.metric, floor, model) for floor in floors):
            return LOSES
        above = all(column.beats(self.metric, model, floor) for floor in floors)
        return BEATS if above and self._is_tested(column, model) else None

    def _score(self, model: str) -> Datum:
        if model in self.floors:
            return Datum("floor", math.nan)
        wins, ran = len(self._wins(model)), len(self._ran(model))
        return Datum(f"{wins} of {ran}", wins) if ran else number(math.nan)

    def _datum(self, column: Comparison, model: str) -> Datum:
        if (row := column.figures.get((model, self.metric))) is None:
            return Datum(column.absence(model), math.nan)
        sign, best = self._sign(column, model), column.is_best(model, self.metric)
        return number(row.mean)._replace(
            best=best, sign=sign, tinted=sign == BEATS and not column.leaks
        )


def _with_methods(comparisons: list[Comparison]) -> list[Comparison]:
    return [each for each in comparisons if not each.only_floors]
