"""Every example of the four guides and the README, run as it is written."""

import re
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
GUIDES = ["compare", "add-a-method", "gate", "predict"]


def blocks(page):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(r'```(\w+)(?: title="(.*)")?\n((?s:.*?))```', text)


def follow(guide, shell, folder, real_data=False):
    """Save each file, and run the commands that need real data or else those that need none."""
    printed = ""
    for language, title, text in blocks(f"docs/{guide}.md"):
        needs_data = title == "real data" or guide == "predict"
        if title and not needs_data:
            (folder / title).write_text(text)
        elif needs_data == real_data:
            script = f"python - <<'END'\n{text}END" if language == "python" else text
            printed += shell(script, folder, real_data)
    return " ".join(printed.split())


def compared(results):
    table = pd.read_csv(results / "results.csv")
    assert set(table["status"]) == {"ok"} and table.query("metric == 'auc'")["mean"].min() > 0.5
    assert all(model in (results / "report.html").read_text() for model in table["model"])
    return set(table["model"]) - {"degree"}


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_keeps_the_harnesss_own_terms_out(guide):
    text = (ROOT / f"docs/{guide}.md").read_text("utf-8")
    assert not re.findall(r"\b(?:cells?|pairings?|(?:a|the|each) (?:record|part))\b", text)


def test_comparing_methods(shell, tmp_path):
    printed = follow("compare", shell, tmp_path)
    assert compared(tmp_path / "results/first") == {"pmfmda", "ncpmda"}
    assert "3 miRNAs x 3 diseases, 6 associations" in printed and "ci_low" in printed
    assert "PMFMDA" in (tmp_path / "manuscript/paper/methods.tex").read_text()


@pytest.mark.real_data
def test_comparing_methods_on_real_data(shell, tmp_path):
    follow("compare", shell, tmp_path, real_data=True)
    table = pd.read_csv(tmp_path / "results/real/results.csv").query("status == 'ok'")
    assert set(table["model"]) == {"ncpmda", "rlsmda", "rlsmda-tuned", "degree", "paper-count"}


def test_adding_a_method(shell, tmp_path):
    assert "The leak audit was not run" in follow("add-a-method", shell, tmp_path)
    assert compared(tmp_path / "results/first") == {"pmfmda", "votes", "votes-sharp"}
    assert compared(tmp_path / "results/others") == {"my-script", "forest"}
    assert compared(tmp_path / "results/embedded") == {"embedded"}
    assert compared(tmp_path / "my-model/results/quick") == {"pmfmda", "my-model"}


@pytest.mark.real_data
def test_joining_the_board(shell, tmp_path):
    follow("add-a-method", shell, tmp_path, real_data=True)
    sources = pd.read_csv(tmp_path / "results/board/results.csv").groupby("model")["source"].first()
    assert set(sources.index[sources.isna()]) == {"votes", "degree", "paper-count"}
    assert sources["agaemd"].startswith("board-hmdd2")


@pytest.mark.real_data
def test_the_readme_gives_the_answer_that_its_example_gets(shell, tmp_path):
    for _, title, text in blocks("README.md"):
        if title:
            (tmp_path / title).write_text(text)
    (answer,) = (text for language, _, text in blocks("README.md") if language == "text")
    printed = shell("mdbench run", tmp_path, real_data=True)
    assert " ".join(answer.split()) in " ".join(printed.split())


def test_guarding_figures(shell, tmp_path):
    printed = follow("gate", shell, tmp_path)
    assert (tmp_path / "junit.xml").read_text().count("<testcase") == 5
    assert "negatives" in printed and " passed" in printed


@pytest.mark.real_data
def test_finding_candidates(shell, tmp_path):
    printed = follow("predict", shell, tmp_path, real_data=True)
    assert "These are the 20 miRNAs" in printed and "none of our sources reports" in printed
    assert "Bronchiectasis is new" in printed
    assert len(pd.read_csv(tmp_path / "esophagus.csv")) == 20
    assert all((tmp_path / name).exists() for name in ("breast.html", "mir-21.xlsx", "mir-21.html"))
