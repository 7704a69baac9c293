import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import mdbench
from mdbench import Evidence, Support
from tests.prediction.tiny import HOSTILE, Backwards, Papers, offer
from tests.report.test_browser import QUIET

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")

MIRNAS = [*HOSTILE, *(f"f{number}" for number in range(30))]
DISEASES = ["Alzheimer Disease", *HOSTILE]


def test_a_disease_is_found_and_read_on_a_phone(in_this_process, monkeypatch, tmp_path):
    rng = np.random.default_rng(0)
    rows = [(1, mirna, DISEASES[place % 8]) for place, mirna in enumerate(MIRNAS)]
    rows += [(pmid, str(rng.choice(MIRNAS)), str(rng.choice(DISEASES))) for pmid in range(2, 90)]
    papers = [
        Support("screen", 7, mirnas=200),
        Support("screen", 8),
        Support("focused", title=HOSTILE[0]),
    ]
    reports = {(row, 0): papers for row in range(len(MIRNAS))}
    everyone = np.ones(len(MIRNAS), bool), np.ones(len(DISEASES), bool)
    offer(monkeypatch, Evidence("x", reports, *everyone, title=HOSTILE[0], about=HOSTILE[0]))
    out = tmp_path / "candidates.html"
    found = mdbench.rank_candidates(Papers(rows=rows), Backwards(), DISEASES[::-1], top=40, out=out)
    own = found.candidates[found.candidates["query"] == DISEASES[0]]

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, events = browser.new_page(viewport={"width": 390, "height": 700}), []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: events.append(str(what)))
        page.goto(out.as_uri())
        assert page.locator("section h2").all_inner_texts() == DISEASES[::-1]
        with page.expect_download() as download:
            page.get_by_role("link", name="candidates.csv").click()
        assert download.value.path().read_bytes() == found.csv()

        page.get_by_role("searchbox").fill("disease, alzheimer")
        assert page.locator("section h2:visible").all_inner_texts() == DISEASES[:1]
        table = page.locator("table.candidates:visible")
        assert table.locator("td:first-child").all_inner_texts() == own["mirna"].tolist()
        evidence = table.locator("td.evidence").first
        evidence.get_by_text("2 more").click()
        assert evidence.locator("a:visible").all_inner_texts() == [HOSTILE[0], "8", "7"]

        table.locator("tr").last.evaluate("row => row.scrollIntoView({block: 'end'})")
        assert table.evaluate("it => it.getBoundingClientRect().top < 0")
        on_top = """cell => {
            const box = cell.getBoundingClientRect();
            const at = document.elementFromPoint(box.left + 12, box.top + 12);
            return cell.contains(at) && box.right <= innerWidth;
        }"""
        last = table.locator("tr").last.locator("td")
        assert all(
            each.evaluate(on_top) for each in (last.first, last.last, table.locator("th").first)
        )
        assert "by popularity alone" in last.last.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not events
