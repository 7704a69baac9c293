"""One leaderboard of every method in every comparison, which says who beats counting."""

import math
from statistics import fmean

from mdbench.core.text import few
from mdbench.drawing.table import Datum, Sign, Table, marked, number
from mdbench.report.comparison import Comparison

BEATS = Sign("✓", "+", "significantly above every floor of its column")
LOSES = Sign("✗", "-", "significantly below a floor")
_MOST_NAMED = 12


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
            "test pairs, and their tests are corrected apart. Wins are counted over the leak-free "
            "columns in which a method has a figure."
        )
        left_out = len(self.models) - len(shown)
        return Table(
            "overview",
            f"Overview by {self.metric}",
            ["model", "beats counting", *headings],
            rows,
            explanation,
            self._scope(),
            self.shared,
            lead_row=shown.index(self.first.focus) if self.first.focus in shown else None,
            left_out=f"Not shown: {left_out} of the {len(self.models)} models." * bool(left_out),
        )

    def sentence(self) -> str:
        count, metric = len(self.honest), self.metric
        wins = {model: len(self._wins(model)) for model in self.models}
        if not count:
            return "Every recipe here leaks, so these figures cannot show who beats counting."
        if not any(wins.values()):
            return f"No method beats counting by {metric} in any leak-free comparison."
        most = max(wins.values())
        leaders = few([model for model in wins if wins[model] == most], _MOST_NAMED)
        where = "every leak-free comparison"
        if most < count:
            where = f"{most} of the {count} leak-free comparisons, which is the most"
        return f"Beating counting by {metric} in {where}: {leaders}."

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
        return list(dict.fromkeys(marks))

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

    def _sign(self, column: Comparison, model: str) -> Sign | None:
        floors = column.floors.values()
        if model in self.floors:
            return None
        if any(column.beats(self.metric, floor, model) for floor in floors):
            return LOSES
        return BEATS if column.beats_counting(self.metric, model) else None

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
