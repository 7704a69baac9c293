import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.report.made_up import AWKWARD

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def open_alone(browser, tmp_path):
    """Opens report.html away from its folder. It must log nothing and ask for nothing."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: events.append(str(what)))
    page.on("request", lambda request: events.append(request.url))
    copy = tmp_path / "report.html"

    def opened(folder):
        shutil.copy(folder / "report.html", copy)
        page.goto(copy.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        return page

    yield opened
    page.close()
    assert [event for event in events if not event.startswith("data:")] == [copy.as_uri()]


def test_a_table_sorts(open_alone, marked_report):
    table = open_alone(marked_report).locator("table.leaderboard").first

    def models():
        return [text.split()[0] for text in table.locator("td:first-child").all_inner_texts()]

    assert models() == ["strong", "theirs", "degree", "weak"]
    table.get_by_role("button", name="model").click()
    assert models() == ["degree", "strong", "theirs", "weak"]
    table.get_by_role("button", name="ap-all").click()
    assert models() == ["strong", "theirs", "degree", "weak"]
    table.get_by_role("button", name="ap-all").press("Enter")
    assert models() == ["weak", "degree", "theirs", "strong"]


def test_signed_numbers_sort_as_numbers(open_alone, marked_report):
    page = open_alone(marked_report)
    page.get_by_text("Paired tests").first.click()
    table = page.locator("table.tests").first
    table.get_by_role("button", name="difference").click()
    shown = [float(text.split()[0]) for text in table.locator("td:nth-child(5)").all_inner_texts()]
    assert shown == sorted(shown, reverse=True)
    assert shown[0] > 0 > shown[-1]


def test_names_stay_text_and_a_narrow_page_does_not_scroll_sideways(open_alone, awkward_report):
    page = open_alone(awkward_report)
    names = page.locator("table.leaderboard").first.locator("td:first-child").all_inner_texts()
    assert sorted(names) == sorted(AWKWARD)
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
