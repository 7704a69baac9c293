import re
import shutil
from xml.etree import ElementTree

import pytest

from tests.report.made_up import AWKWARD, cell, of_an_author, results_of
from tests.report.pages import render_pages

sync_api = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")

RARE = "Alzheimer Disease"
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
    with sync_api.sync_playwright() as playwright:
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


@pytest.fixture(scope="module")
def authors_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    (folder / "report.html").write_bytes(render_pages(many(), {})["report.html"])
    return folder


def many():
    return of_an_author(rivals=21)


def drawn_names(chart):
    return chart.locator("g[data-name]").evaluate_all("all => all.map(each => each.dataset.name)")


def test_three_curves_are_picked_and_pointed_at(open_alone, authors_report):
    page = open_alone(authors_report)
    explorer, picked = page.locator(".explorer").first, ["method-3", "rival", "mine-small"]
    assert explorer.get_by_role("checkbox").count() == 27
    explorer.get_by_role("button", name="None").click()
    for name in picked:
        explorer.locator(f"label[data-name={name}] input").check()
    roc = explorer.locator(".chart").first
    assert sorted(drawn_names(roc)) == sorted(picked)

    roc.locator("> svg").hover()
    heading, *rows = roc.locator(".tip").inner_text().split("\n")
    curves = many().curves.query("protocol == 'kfold' and curve == 'roc' and model in @picked")
    there = curves[curves["x"] == float(heading.removeprefix("False positive rate: "))]
    expected = {row.model: f"{row.y:.4f}" for row in there.itertuples()}
    assert dict(zip(rows[::2], rows[1::2], strict=True)) == expected and len(expected) == 3


def test_alzheimer_disease_is_found_although_it_is_rare(open_alone, authors_report):
    section = open_alone(authors_report).locator(".diseases")
    section.get_by_text("Find a disease").click()
    sync_api.expect(section.locator(".found tbody tr")).to_have_count(25)
    assert RARE not in section.inner_text()
    section.get_by_label("Comparison").select_option("data · by-paper · leak-free")
    section.get_by_role("searchbox").fill("ALZHEIMER'S")
    assert section.locator(".found td:first-child").all_inner_texts() == [RARE]
    measured = many().diseases.query("disease == @RARE and protocol == 'by-paper'")
    expected = [f"{row.model}\t{row.auc:.4f}\t{row.ap:.4f}" for row in measured.itertuples()]
    assert sorted(section.locator(".one tbody tr").all_inner_texts()) == sorted(expected)
    section.get_by_role("searchbox").fill("gout")
    sync_api.expect(section.get_by_role("status")).to_contain_text("No such disease")


def page_of(results, folder):
    (folder / "report.html").write_bytes(render_pages(results, {})["report.html"])
    return folder / "report.html"


def test_thirty_methods_fit_the_first_screen_and_four_sheets(browser, tmp_path):
    cells = [cell(f"method-{n}", 0.5 + n / 20, seed=n, development=n > 24) for n in range(29)]
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(page_of(results_of([*cells, cell("degree", 1, seed=40)]), tmp_path).as_uri())
    assert page.locator(".forest .track").count() == 30
    box = page.locator(".answers section").bounding_box()
    assert box["y"] + box["height"] <= 800
    assert len(page.inner_text("body").split()) < 1000
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) in range(1, 5)


def test_the_switch_shows_spreads(open_alone, authors_report):
    page = open_alone(authors_report)
    board = page.locator("table.leaderboard").first
    assert "±" not in board.inner_text()
    page.get_by_label("Show the SD").check()
    assert "±" in board.inner_text() and "[" in board.inner_text()


def test_picked_curves_differ_in_colour_and_are_what_is_downloaded(open_alone, authors_report):
    page = open_alone(authors_report)
    explorer = page.locator(".explorer").first
    own = explorer.locator(".legend label").evaluate_all(
        "all => Object.fromEntries(all.map(each => [each.dataset.name, each.dataset.colour]))"
    )
    picked = [name for name in own if own[name] == own["mine"]]
    assert len(picked) > 2
    explorer.get_by_role("button", name="None").click()
    for name in picked:
        explorer.locator(f"label[data-name={name}] input").check()
    roc = explorer.locator(".chart").first
    assert drawn_names(roc)[-1] == "mine"
    with page.expect_download() as download:
        roc.get_by_text("Download").click()
    lines = ElementTree.parse(download.value.path()).findall(".//{*}g[@data-name]")
    assert sorted(line.get("data-name") for line in lines) == sorted(picked)
    assert len({line.get("style") for line in lines}) == len(picked)


def test_search_takes_everyday_names_and_agrees_with_its_controls_after_back(browser, tmp_path):
    cells = [cell("a", 1), cell("a", 3, similarity="published")]
    path = page_of(results_of(cells, diseases=["Breast Neoplasms", "Gout"]), tmp_path)
    (other := tmp_path / "other.html").write_text("Another page")
    page = browser.new_page()
    page.goto(path.as_uri())
    page.get_by_text("Find a disease").click()
    page.get_by_role("searchbox").fill("breast cancer")
    assert page.locator(".found td:first-child").all_inner_texts() == ["Breast Neoplasms"]
    page.get_by_label("Comparison").select_option(index=1)
    page.goto(other.as_uri())
    page.go_back()
    chosen = page.locator("[name=comparison]").evaluate("each => each.selectedOptions[0].text")
    assert f"in {chosen}:" in page.locator("[role=status]").text_content()


def test_a_scrolled_table_keeps_its_names_at_390_px_in_the_dark(open_alone, authors_report):
    page = open_alone(authors_report)
    page.set_viewport_size({"width": 390, "height": 844})
    page.emulate_media(color_scheme="dark")
    box = page.locator(".scroll:has(table.leaderboard)").first
    sync_api.expect(box).not_to_have_class(re.compile("fits"))
    seen = box.evaluate(
        """box => {
            box.scrollIntoView();
            box.scrollTo(9999, 9999);
            const {left, top, right, bottom} = box.getBoundingClientRect();
            const at = (x, y) => document.elementFromPoint(x, y).closest("td, th").innerText;
            const [x, y] = [right - 30, bottom - 25];
            const scrolled = box.scrollLeft > 0 && box.scrollTop > 0;
            return [scrolled, at(left + 5, y), at(x, top + 5), at(x, y)];
        }"""
    )
    assert seen == [True, "cheat", "seconds per fit", "0.500"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    sync_api.expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 31)")

    page.emulate_media(media="print")
    sync_api.expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert box.evaluate("box => box.scrollHeight <= box.clientHeight")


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
    page.get_by_text("Tests and breakdowns").first.click()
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
    explorer = page.locator(".explorer").first
    explorer.locator(".chart > svg").first.hover()
    assert sorted(drawn_names(explorer.locator(".chart").first)) == sorted(AWKWARD)
    assert set(AWKWARD) < set(explorer.locator(".tip").first.inner_text().split("\n"))
    page.get_by_text("Find a disease").click()
    page.get_by_role("searchbox").fill("script")
    assert page.locator(".found td:first-child").all_inner_texts() == AWKWARD[:1]
    assert sorted(page.locator(".one td:first-child").all_inner_texts()) == sorted(AWKWARD)
    assert page.locator("script").count() == 1
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
