"""A protocol's grid, as a curve for each method."""

import math
from dataclasses import dataclass
from typing import Any

from mdbench.drawing.table import Datum, Table, number
from mdbench.report.charts import FIGURES, Chart, Line, Plots
from mdbench.report.comparison import Comparison, marks_of_all, stem_of
from mdbench.report.plots import Plotter
from mdbench.report.printed_settings import settings_text, value_text
from mdbench.report.selection import first_label
from mdbench.report.sweep_axis import sweep_axis
from mdbench.results.from_manifest import varying
from mdbench.results.results import Results

_METRICS = 2
_AXES = {"keep": "Share of training data kept", "noise": "False pairs per training pair"}


@dataclass(frozen=True)
class ProtocolCurve:
    """The comparisons along one parameter, on one dataset under one recipe."""

    grid: str
    parameter: str
    points: list[Comparison]
    values: list[Any]
    stem: str

    @property
    def scope(self) -> dict[str, str]:
        return self.points[0].scope | {"protocol": self.grid}

    @property
    def title(self) -> str:
        return " · ".join(self.scope.values())

    @property
    def figure(self) -> str:
        return f"{FIGURES}/{self.stem}"

    def table(self) -> Table:
        first, marks = self.points[0], marks_of_all(self.points)
        metric = first.metrics[0]

        def datum(point: Comparison, model: str) -> Datum:
            if (row := point.figures.get((model, metric))) is None:
                return Datum(point.absence(model), math.nan)
            best, interval = point.is_best(model, metric), (row.ci_low, row.ci_high)
            return number(row.mean)._replace(best=best, interval=interval)

        rows = [
            [Datum(model, marks=marks.of(model)), *(datum(each, model) for each in self.points)]
            for model in first.models
        ]
        headings = ["model", *(f"{self.parameter} {value_text(each)}" for each in self.values)]
        tested_on = "the same" if self.parameter in _AXES else "its own"
        explanation = f"Mean {metric}. Each column has {tested_on} held-out pairs."
        name = f"{metric} by {self.parameter}"
        return Table(
            "protocol-grid",
            name,
            headings,
            rows,
            explanation,
            self.scope,
            marks.shared,
            left_out=first.left_out,
            stem=self.stem,
        )

    def plots(self, plotter: Plotter) -> Plots:
        first, points = self.points[0], {each.protocol: each for each in self.points}
        at, ticks, scale = sweep_axis(dict(zip(points, self.values, strict=True)))

        def line(model: str, metric: str) -> Line:
            rows = ((x, points[label].figures.get((model, metric))) for label, x in at.items())
            return Line(model, [(x, row.mean) for x, row in rows if row])

        charts = [
            Chart(
                metric,
                f"{metric} by {self.parameter}",
                _AXES.get(self.parameter, self.parameter) + scale,
                metric,
                [each for model in first.models if (each := line(model, metric)).points],
                markers=True,
                x_ticks=ticks,
            )
            for metric in first.metrics[:_METRICS]
        ]
        return Plots(charts, plotter.legend(first), [self.figure] * len(charts))


def protocol_curves(results: Results, comparisons: list[Comparison]) -> list[ProtocolCurve]:
    """Along the first parameter that varies, with a curve for each setting of the others."""
    grids = results.manifest.get("protocol_grids", {})
    found: dict[tuple[str, ...], list[tuple[Comparison, Any]]] = {}
    for each in (each for each in comparisons if each.protocol in grids and not each.grid):
        grid, point = grids[each.protocol]["grid"], grids[each.protocol]["point"]
        swept = varying([own["point"] for own in grids.values() if own["grid"] == grid])
        if swept:
            others = settings_text({k: v for k, v in point.items() if k not in swept[0]})
            key = each.dataset, each.similarity, grid, others, swept[0][0]
            found.setdefault(key, []).append((each, point.get(swept[0][0])))
    return [
        ProtocolCurve(
            f"{grid} at {others}" if others else grid,
            parameter,
            [each for each, _ in points],
            [value for _, value in points],
            stem_of(first_label(results, "datasets", dataset), grid, others, recipe, parameter),
        )
        for (dataset, recipe, grid, others, parameter), points in found.items()
    ]
