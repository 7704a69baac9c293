import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg

from mdbench.drawing import figure as saving
from mdbench.drawing import method_styles, wrap
from mdbench.report.charts import thinned
from mdbench.report.comparison import comparisons
from mdbench.report.figures import sweeps
from mdbench.report.figures.critical_difference import cliques
from mdbench.report.figures.render import draw_figures
from mdbench.report.plots import Plotter
from tests.report.made_up import cell, crowded, every_mark, of_an_author, results_of, trained


def test_figures_depend_on_neither_the_clock_nor_run_times(monkeypatch):
    results = results_of([cell("a", 1), cell("degree", 0.5)])
    first = draw_figures(results)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert draw_figures(replace(results, times=results.times.iloc[:0], manifest={})) == first
    starts = {path.rpartition(".")[2]: content[:4] for path, content in first.items()}
    assert starts == {"svg": b"<?xm", "pdf": b"%PDF", "png": b"\x89PNG", "tex": b"\\cap"}


def near_perfect():
    return results_of([cell("a", 4), cell("b", 4.1)])


def sweep(values=(0.001, 0.002, 0.003, 0.1, 1, 1000)):
    points = [cell(f"m[k={k}]", 1 + n / 4, grid="m", point={"k": k}) for n, k in enumerate(values)]
    return results_of([*points, trained(cell("degree", 1))])


def test_a_sweep_is_a_line_with_intervals_above_its_floor(monkeypatch):
    drawn, results = [], sweep([100, 1, 10])
    monkeypatch.setattr(sweeps, "draw_column", lambda *args: drawn.extend(args[2]) or {})
    monkeypatch.setattr("mdbench.report.figures.render.draw_apart", lambda *_: {})
    draw_figures(replace(results, curves=results.curves.iloc[:0], hits=results.hits.iloc[:0]))
    line, floor = drawn[0].lines
    measured = results.table.query("metric == 'auc'").iloc[[1, 2, 0, 3]]
    assert line.points == list(zip([0, 1, 2], measured["mean"], strict=False))
    assert line.ranges == list(zip(measured["ci_low"], measured["ci_high"], strict=True))[:3]
    assert {y for _, y in floor.points} == {measured["mean"].iloc[3]}


def test_each_panel_is_a_figure_as_wide_as_a_column(marked_report):
    for panel in ("roc", "pr", "hits", "bands"):
        stem = marked_report / f"paper/figures/panels/data_kfold_leak-free_{panel}"
        box = re.search(rb"MediaBox \[ 0 0 ([\d.]+)", stem.with_suffix(".pdf").read_bytes())
        assert float(box[1]) / 72 * 25.4 == pytest.approx(77.5, abs=0.2)
        assert b"/FontFile2" in stem.with_suffix(".pdf").read_bytes()
        assert "development data" in stem.with_suffix(".svg").read_text("utf-8")


def test_a_history_gives_loss_and_validation_with_the_chosen_epoch():
    results = of_an_author()
    loss, validation = Plotter(results).training(comparisons(results)[0]).charts
    assert [line.label for line in loss.lines] == ["fold-0", "fold-1", "fold-2"]
    assert loss.lines[0].points[:2] == [(1, 1), (2, 0.5)]
    assert (
        validation.lines[0].dots
        == [(6, 0.9)]
        == [max(validation.lines[0].points, key=lambda p: p[1])]
    )


def test_a_history_that_starts_again_is_two_lines():
    own = cell("a", 1)
    rows = [{"epoch": epoch, "loss": loss} for epoch, loss in ((1, 3), (2, np.inf), (3, 2), (1, 5))]
    record = replace(own.records["fold-0"], history=list(enumerate(rows)))
    results = results_of([replace(own, records={"only": record})])
    [chart] = Plotter(results).training(comparisons(results)[0]).charts
    assert [line.points for line in chart.lines] == [[(1, 3), (3, 2)], [(1, 5)]]


@pytest.mark.parametrize("results", [lambda: crowded(datasets=2), every_mark, near_perfect, sweep])
def test_no_label_overlaps_another_or_leaves_the_figure(results, monkeypatch):
    boxes, faults, figures = [], [], []
    draw_text = RendererAgg.draw_text

    def recording(renderer, gc, x, y, text, font, angle, ismath=False, mtext=None):
        width, height, descent = renderer.get_text_width_height_descent(text, font, ismath)
        box = (x, y - height + descent, x + width, y + descent)
        boxes.append((text, (x - height + descent, y - width, x + descent, y) if angle else box))
        draw_text(renderer, gc, x, y, text, font, angle, ismath, mtext)

    def inspect(figure):
        boxes.clear()
        FigureCanvasAgg(figure).draw()
        figures.append(len(boxes))
        width, height = figure.bbox.size
        for text, (left, top, right, bottom) in boxes:
            if min(left, top) < 0 or right > width or bottom > height:
                faults.append(text)
        for (one, a), (other, b) in itertools.combinations(boxes, 2):
            if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
                faults.append((one, other))
        return b""

    monkeypatch.setattr(RendererAgg, "draw_text", recording)
    monkeypatch.setattr(
        saving, "_saved", lambda figure, suffix: inspect(figure) if suffix == "svg" else b""
    )
    draw_figures(results())
    assert min(figures) > 5
    assert not faults, faults[:20]


def test_no_two_of_35_methods_share_a_line_style():
    styles = method_styles(f"m{index}" for index in range(35)).values()
    assert len({(style.colour, style.dashes) for style in styles}) == 37  # With the floors.


def test_cliques_worked_on_paper():
    assert cliques([1, 1.5, 2.4, 2.6, 5], 1.2) == [(0, 1), (1, 3)]
    assert cliques([1, 2, 3], 0.5) == []
    assert cliques([1, 2, 3], 2.5) == [(0, 2)]


@given(st.lists(st.floats(0, 1), min_size=2, max_size=60))
def test_a_thinned_curve_keeps_its_ends_and_its_area(heights):
    x, y = np.linspace(0, 1, len(heights)), sorted(heights)
    points = list(zip(x, y, strict=True))
    kept = thinned(points, tolerance=0.01)
    assert (kept[0], kept[-1]) == (points[0], points[-1])
    kept_x, kept_y = zip(*kept, strict=True)
    # The curve is at most 2 long, and moves by at most the tolerance.
    assert np.trapezoid(kept_y, kept_x) == pytest.approx(np.trapezoid(y, x), abs=0.02)


@given(st.text(), st.integers(4, 30), st.integers(1, 3))
def test_wrapped_text_fits(text, width, lines):
    wrapped = wrap(text, width, lines).split("\n")
    assert len(wrapped) <= lines
    assert all(len(line) <= width and line.isprintable() for line in wrapped)
