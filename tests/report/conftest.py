import pytest

from mdbench.report.figures.render import draw_figures
from tests.report import made_up
from tests.report.pages import render_pages


def _written(results, folder):
    figures = draw_figures(results)
    for path, content in (results.files() | figures | render_pages(results, figures)).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


@pytest.fixture(scope="session")
def marked_report(tmp_path_factory):
    return _written(made_up.every_mark(), tmp_path_factory.mktemp("marked"))


@pytest.fixture(scope="session")
def awkward_report(tmp_path_factory):
    return _written(made_up.awkward(), tmp_path_factory.mktemp("awkward"))
