import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import mdbench
from mdbench import Evidence, Support
from mdbench_plugins.analyses.followup.mirna_facts import MirnaFacts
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
        Support("focused", 9),
    ]
    reports = {(row, 0): papers for row in range(len(MIRNAS))}
    reports |= {(row, 1): [Support(title=HOSTILE[0])] for row in range(len(MIRNAS))}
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
            page.get_by_role("link", name=re.compile(r"candidates-for-.*\.csv")).click()
        assert download.value.path().read_bytes() == found.csv()

        page.get_by_role("searchbox").fill("disease, alzheimer")
        assert page.locator("section h2:visible").all_inner_texts() == DISEASES[:1]
        table = page.locator("table.candidates:visible")
        assert table.locator("td:first-child").all_inner_texts() == own["mirna"].tolist()
        evidence = table.locator("td.evidence").first
        evidence.get_by_text("2 more").click()
        assert evidence.locator("a:visible").all_inner_texts() == ["9", "8", "7"]

        table.locator("tr").last.evaluate("row => row.scrollIntoView({block: 'end'})")
        assert table.evaluate("it => it.getBoundingClientRect().top < 0")
        on_top = """cell => {
            const box = cell.getBoundingClientRect();
            const at = document.elementFromPoint(box.left + 12, box.top + 12);
            return cell.contains(at) && box.right <= innerWidth;
        }"""
        last = table.locator("tr").last.locator("td")
        assert all(
            each.evaluate(on_top) for each in (last.first, last.nth(-2), table.locator("th").first)
        )
        assert "by popularity alone" in last.nth(-2).inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not events


def test_a_biologist_reads_searches_and_sorts_one_list(in_this_process, monkeypatch, tmp_path):
    mirnas = [f"hsa-mir-{number}" for number in range(140, 170)]
    rows = [(1, "hsa-mir-15", "Breast Neoplasms"), *((2, mirna, "Gout") for mirna in mirnas)]
    weights = {3: "screen", 5: "causal", 7: "listed", 9: "expression"}
    reports = {(row, 0): [Support(weight, row)] for row, weight in weights.items()}
    offer(monkeypatch, Evidence("x", reports, np.ones(31, bool), np.ones(2, bool)))
    monkeypatch.setattr(MirnaFacts, "facts", mdbench.Annotator.facts)
    monkeypatch.setattr(MirnaFacts, "remarks", mdbench.Annotator.remarks)
    out = tmp_path / "list.html"
    mdbench.rank_candidates(Papers(rows=rows), Backwards(), "breast cancer", top=30, out=out)
    (tmp_path / "other.html").write_text("elsewhere")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 390, "height": 664})
        page.goto(out.as_uri())
        names, opening = (
            page.locator("table.candidates td:first-child:visible"),
            page.locator("p").first,
        )
        assert page.title() == "Candidates for Breast Neoplasms"
        assert (
            page.locator("a[download]").get_attribute("download")
            == "candidates-for-breast-neoplasms.csv"
        )
        assert len(re.findall(r"\.( |$)", opening.inner_text())) == 2
        assert not re.search("recipe|seed|floor", opening.inner_text())
        assert names.first.bounding_box()["y"] < 600
        assert "miR-169" in page.get_by_role("link", name="Search PubMed").first.get_attribute(
            "href"
        )

        for typed in ("miR-150-5p", "MIR150", "hsa-mir-150-2", "breast cancers mir-150"):
            page.get_by_role("searchbox").fill(typed)
            assert names.all_inner_texts() == ["hsa-mir-150"]
        page.goto((tmp_path / "other.html").as_uri())
        page.go_back()
        expect(names).to_have_text(["hsa-mir-150"])
        page.get_by_role("searchbox").fill("")

        page.set_viewport_size({"width": 1280, "height": 500})
        page.get_by_role("button", name="evidence").click()
        kinds = page.locator("td.evidence .mark").all_inner_texts()
        assert [kind.split()[1] for kind in kinds] == ["causal", "expression", "screen", "bare"]
        page.locator("table.candidates a").last.focus()
        for _ in range(25):
            page.keyboard.press("Shift+Tab")
            assert page.evaluate("""() => {
                const box = document.activeElement.getBoundingClientRect();
                const onTop = document.elementFromPoint(box.left + 2, box.top + 4);
                return document.activeElement.contains(onTop);
            }""")
