"""The tutorial, step by step. Its fifth step is new, pip install, verify and run with no edit."""

import re
from pathlib import Path

import pandas as pd
import pytest

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text()
BLOCKS = re.findall(r'```(\w+)(?: title="(.*)")?\n((?s:.*?))```', TUTORIAL)


@pytest.fixture(scope="module")
def followed(shell, tmp_path_factory):
    folder, printed = tmp_path_factory.mktemp("tutorial"), ""
    for language, title, text in BLOCKS:
        if language != "sh":
            (folder / title).write_text(text)
        elif not title:
            printed += shell(text, folder)
    return folder, printed


def compared(results):
    table = pd.read_csv(results / "results.csv")
    assert set(table["status"]) == {"ok"} and table.query("metric == 'auc'")["mean"].min() > 0.5
    assert all(model in (results / "report.html").read_text() for model in table["model"])
    return set(table["model"]) - {"degree"}


def test_offline_steps(followed):
    folder, printed = followed
    assert compared(folder / "results/first") == {"pmfmda", "votes", "votes-sharp"}
    assert compared(folder / "results/script") == {"my-script"}
    assert compared(folder / "results/forest") == {"forest"}
    assert compared(folder / "my-model/results/quick") == {"pmfmda", "my-model"}
    assert printed.count("The leak audit was not run") == 3


@pytest.mark.real_data
def test_real_data_step(followed, shell):
    (script,) = (text for _, title, text in BLOCKS if title == "real data")
    package = followed[0] / "my-model"
    assert re.search(r"leaks +passed", shell(script, package, real_data=True))
    sources = pd.read_csv(package / "results/real/results.csv").groupby("model")["source"].first()
    assert set(sources.index[sources.isna()]) == {"my-model", "degree", "paper-count"}
    assert sources["agaemd"].startswith("board-hmdd2")


@pytest.mark.real_data
def test_the_readme_gives_the_answer_that_its_example_gets(shell, tmp_path):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    for title, text in re.findall(r'```\w+ title="(.*)"\n((?s:.*?))```', readme):
        (tmp_path / title).write_text(text)
    (answer,) = re.findall(r"```text\n((?s:.*?))```", readme)
    assert " ".join(answer.split()) in " ".join(
        shell("mdbench run", tmp_path, real_data=True).split()
    )
