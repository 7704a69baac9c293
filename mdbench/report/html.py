"""report.html."""

from collections.abc import Mapping
from importlib.resources import files as package_files
from typing import Any

from mdbench.drawing import COLOURS, render_page
from mdbench.report.answer import FOREST_KEY
from mdbench.report.charts import Chart, Line, Plots, round_scale
from mdbench.report.methods.citations import methods_text, table_path
from mdbench.report.outline import Outline, outline
from mdbench.report.selection import with_optimism_named
from mdbench.report.table_parts import tables_csv
from mdbench.results.results import Results


def html_files(results: Results, figures: Mapping[str, bytes]) -> dict[str, bytes]:
    report = outline(results)
    # Programs read these, so they keep the suite's labels where the page has titles.
    by_kind = Outline(with_optimism_named(results)).tables
    files = {f"tables/{kind}.csv": tables_csv(tables) for kind, tables in by_kind.items()}
    files["report.html"] = render_page(
        _template("report.html"),
        report.title,
        report=report,
        methods=[methods_text([paragraph]) for paragraph in report.methods],
        figures=figures,
        table_path=table_path,
        round_scale=round_scale,
        forest_key=FOREST_KEY,
        colours=COLOURS,
        chart_data=_chart_data,
        own_style=_template("report.css"),
        own_script=_template("charts.js") + _template("diseases.js"),
    )
    return files


def _template(name: str) -> str:
    return (package_files("mdbench.report") / "templates" / name).read_text("utf-8")


def _chart_data(chart: Chart, plots: Plots) -> dict[str, Any]:
    """What charts.js reads. A line names its entry by its place in the legend."""
    places = {entry.label: place for place, entry in enumerate(plots.legend)}
    shared_x = _x(chart.lines[0])
    return {
        "xLabel": chart.x_label,
        "yLabel": chart.y_label,
        "xTicks": list(chart.x_ticks.items()),
        "fromZero": chart.from_zero,
        "leastRange": chart.least_range,
        "markers": chart.markers,
        "x": shared_x,
        "lines": [
            {"entry": places[line.label], "y": [_short(y) for _, y in line.points]}
            | ({} if _x(line) == shared_x else {"x": _x(line)})
            | ({"dots": line.dots} if line.dots else {})
            for line in chart.lines
        ],
    }


def _x(line: Line) -> list[float]:
    return [_short(x) for x, _ in line.points]


def _short(value: float) -> float:
    return int(value) if float(value).is_integer() else float(f"{value:.5g}")
