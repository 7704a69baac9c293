"""Every figure of a run, as files."""

from mdbench.errors import InputError
from mdbench.report.answer import forest
from mdbench.report.charts import FIGURES
from mdbench.report.comparison import KEY, across_datasets, comparisons, grouped, marks_of_all
from mdbench.report.figures.canvas import Caption
from mdbench.report.figures.critical_difference import draw_ranks
from mdbench.report.figures.curves import draw_apart, draw_forest, draw_together
from mdbench.report.figures.grids import draw_grid
from mdbench.report.figures.lines import VECTOR, draw_column
from mdbench.report.plots import Plotter
from mdbench.report.protocol_curves import protocol_curves
from mdbench.report.run_tables import ranks_stem
from mdbench.report.selection import titled
from mdbench.results.results import Results


def draw_figures(results: Results) -> dict[str, bytes]:
    """Every figure, by path. None depends on run times."""
    results = titled(results)
    found, plotter = comparisons(results), Plotter(results)
    points = grouped(results.grid, [*KEY, "grid"])
    figures: dict[str, bytes] = {}
    for comparison in found:
        if comparison.grid:
            own = points[*comparison.key, comparison.grid]
            figures |= draw_grid(comparison, own, plotter.styles)
            continue
        if gaps := forest(comparison):
            figures |= draw_forest(comparison, gaps)
        if (curves := plotter.curves(comparison)).charts:
            figures |= draw_together(comparison, curves) | draw_apart(comparison, curves)
        figures |= draw_apart(comparison, plotter.training(comparison))
    for curve in protocol_curves(results, found):
        plots, first = curve.plots(plotter), curve.points[0]
        caption = Caption(curve.title, marks_of_all(curve.points), first.left_out)
        figures |= draw_column(curve.figure, caption, plots.charts, plots.legend, (*VECTOR, "png"))
    for (similarity, protocol), ranks in grouped(results.ranks, ["similarity", "protocol"]).items():
        marks = marks_of_all(
            across_datasets(comparisons(results, whole=True), similarity, protocol)
        )
        stem = f"{FIGURES}/ranks/{ranks_stem(results, similarity, protocol)}"
        figures |= draw_ranks(stem, ranks, marks, plotter.styles)
    return figures


def draw_folds(results: Results) -> dict[str, bytes]:
    """For each method that is shown, its curves on each split."""
    if results.split_curves.empty:
        raise InputError(
            "These results have no curves of single folds. Either each protocol made one split, "
            "or an earlier mdbench stored them: then run the suite again."
        )
    results = titled(results)
    plotter, shown = Plotter(results), results.manifest.get("shown")
    figures: dict[str, bytes] = {}
    curves, splits = (grouped(t, [*KEY, "model"]) for t in (results.split_curves, results.splits))
    for comparison in (each for each in comparisons(results) if not each.grid):
        means = plotter.curves(comparison)
        for model in (model for model in comparison.models if not shown or model in shown):
            if (key := (*comparison.key, model)) in curves:
                plots = plotter.folds(comparison, model, means, curves[key], splits.get(key, []))
                figures |= draw_apart(comparison, plots)
    return figures
