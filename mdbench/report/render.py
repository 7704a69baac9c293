"""From results to the files of a report. Only `draw_figures` needs matplotlib."""

from collections.abc import Mapping
from importlib.resources import files as package_files

from mdbench.drawing import method_styles, render_page
from mdbench.report.comparison import KEY, comparisons, grouped, marks_across_datasets
from mdbench.report.figures.curves import draw_comparison
from mdbench.report.figures.grids import draw_grid
from mdbench.report.figures.ranks import draw_ranks
from mdbench.report.latex import latex_files
from mdbench.report.markdown import markdown_report
from mdbench.report.methods import methods_text
from mdbench.report.outline import outline
from mdbench.report.table import tables_csv
from mdbench.results.results import Results


def draw_figures(results: Results) -> dict[str, bytes]:
    """Every figure as SVG, PDF and PNG, by path. None depends on run times or on the manifest."""
    found = comparisons(results)
    table = results.table
    styles = method_styles(table.loc[table["grid"] == "", "model"])
    curves, hits, bands = map(grouped, (results.curves, results.hits, results.bands))
    points = grouped(results.grid, [*KEY, "grid"])
    figures: dict[str, bytes] = {}
    for comparison in found:
        key = comparison.key
        if comparison.grid:
            figures |= draw_grid(comparison, points[*key, comparison.grid])
        elif key in curves:
            details = curves[key], hits.get(key, []), bands.get(key, [])
            figures |= draw_comparison(comparison, styles, *details)
    for (similarity, protocol), ranks in grouped(results.ranks, ["similarity", "protocol"]).items():
        figures |= draw_ranks(ranks, marks_across_datasets(found, similarity, protocol), styles)
    return figures


def render_pages(results: Results, figures: Mapping[str, bytes]) -> dict[str, bytes]:
    """report.html, report.md, the tables, the methods paragraph and its references, by path."""
    report = outline(results, figures)
    files = {f"tables/{kind}.csv": tables_csv(tables) for kind, tables in report.tables.items()}
    files |= latex_files(report)
    if report.bibliography:
        files["references.bib"] = report.bibliography.encode()
    files["report.md"] = markdown_report(report)
    files["report.html"] = render_page(
        (package_files("mdbench.report") / "templates" / "report.html").read_text("utf-8"),
        report.title,
        report=report,
        methods=methods_text(report.methods),
        figures=figures,
        files=files,
    )
    return files
