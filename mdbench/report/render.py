"""From results to the files of a report. Only `draw_figures` needs matplotlib."""

from collections.abc import Mapping, Sequence

from mdbench.errors import InputError
from mdbench.report.comparison import KEY, across_datasets, comparisons, grouped, marks_of_all
from mdbench.report.figures.curves import draw_apart, draw_together
from mdbench.report.figures.grids import draw_grid
from mdbench.report.figures.ranks import draw_ranks
from mdbench.report.html import html_report
from mdbench.report.latex import latex_files
from mdbench.report.markdown import markdown_report
from mdbench.report.outline import outline
from mdbench.report.plots import Plotter, fold_plots
from mdbench.report.selection import with_optimism_named
from mdbench.report.table import tables_csv
from mdbench.results.results import Results


def draw_figures(results: Results, shown: Sequence[str] = ()) -> dict[str, bytes]:
    """Every figure, by path, of the methods `shown` or else of all. None depends on run times."""
    results = with_optimism_named(results)
    found, plotter = comparisons(results, shown), Plotter(results, shown)
    points = grouped(results.grid, [*KEY, "grid"])
    figures: dict[str, bytes] = {}
    for comparison in found:
        if comparison.grid:
            own = points[*comparison.key, comparison.grid]
            figures |= draw_grid(comparison, own, plotter.styles)
            continue
        if (curves := plotter.curves(comparison)).charts:
            figures |= draw_together(comparison, curves) | draw_apart(comparison, curves)
        figures |= draw_apart(comparison, plotter.training(comparison))
    for (similarity, protocol), ranks in grouped(results.ranks, ["similarity", "protocol"]).items():
        marks = marks_of_all(across_datasets(found, similarity, protocol))
        figures |= draw_ranks(ranks, marks, plotter.styles)
    return figures


def draw_folds(results: Results, shown: Sequence[str] = ()) -> dict[str, bytes]:
    """For each of the methods `shown`, or else for all, its curves on each split."""
    if results.split_curves.empty:
        raise InputError(
            "These results have no curves of single folds. Either each protocol made one split, "
            "or an earlier mdbench stored them: then run the suite again."
        )
    results = with_optimism_named(results)
    plotter = Plotter(results, shown)
    figures: dict[str, bytes] = {}
    curves, splits = (grouped(t, [*KEY, "model"]) for t in (results.split_curves, results.splits))
    for comparison in (each for each in comparisons(results, shown) if not each.grid):
        means = plotter.curves(comparison)
        for model in (model for model in comparison.models if not shown or model in shown):
            if (key := (*comparison.key, model)) in curves:
                plots = fold_plots(comparison, model, means, curves[key], splits.get(key, []))
                figures |= draw_apart(comparison, plots)
    return figures


def render_pages(
    results: Results, figures: Mapping[str, bytes], shown: Sequence[str] = ()
) -> dict[str, bytes]:
    """report.html, report.md, the tables, the methods text and its references, by path."""
    report = outline(with_optimism_named(results), figures, shown)
    files = {f"tables/{kind}.csv": tables_csv(tables) for kind, tables in report.tables.items()}
    files |= latex_files(report)
    if report.bibliography:
        files["references.bib"] = report.bibliography.encode()
    files["report.md"] = markdown_report(report)
    files["report.html"] = html_report(report, figures, files)
    return files
