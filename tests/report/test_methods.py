import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench.core.component import description_of, entry_of
from mdbench.report.printed_settings import localised, without_folders
from mdbench_plugins.metrics.auc import Auc
from mdbench_plugins.models.command import Command
from mdbench_plugins.models.degree import Degree
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.protocols.temporal import USUAL_CUTS, Temporal
from tests.report.made_up import CITATION, cell, results_of
from tests.report.pages import render_pages
from tests.run.support import SMALL


def test_the_methods_are_prose_with_references(marked_report):
    text = (marked_report / "paper/methods.tex").read_text("utf-8")
    for fact in (
        "seed 7",
        "120 miRNAs",
        "into 5 folds",
        "rank at 5 or 10",
        r"strong~\cite{made2020}",
    ):
        assert fact in text
    assert " = " not in text and "recipe like" not in text
    published = text.partition("In the recipe published")[2].partition("In the recipe own")[0]
    assert "family membership came from side data alone" in published
    assert "kernel came from all pairs, held-out ones included" in published
    assert "training pairs" not in published
    assert "kernel came from the training pairs of each split" in text
    assert "independent of the associations on the word of the suite's author" in text
    assert "The figures of strong on data are marked as development data" in text
    references = (marked_report / "paper/references.bib").read_text("utf-8")
    assert references.count(CITATION) == references.count("@article{cameron2011multiway,") == 1


def test_a_matrix_in_an_old_manifest_was_supplied_on_nobodys_word():
    results = results_of([cell("a", 1, similarity="own")])
    side = {"fusion": "fill", "parts": [{"name": "matrix", "label": "matrix"}]}
    results.manifest["resolved"]["similarities"]["own"] |= {"mirna": side, "disease": side}
    text = render_pages(results, {})["paper/methods.tex"].decode()
    assert "with nobody's word" in text and "the training pairs" not in text


def test_phrases_follow_the_parameters_of_real_components():
    assert KFold(folds=10, repeats=3, negatives="1:1").methods_phrase() == (
        "the known pairs were dealt at random into 10 folds, 3 times over, and each fold was held "
        "out in turn; held-out pairs were ranked against a 1:1 sample of the unknown pairs"
    )
    assert Temporal().methods_phrase() == Temporal(cuts=USUAL_CUTS).methods_phrase()
    assert Auc(per="disease", max_degree=4).methods_phrase() == (
        "the area under the ROC curve within each disease for diseases with at most 4 training "
        "pairs"
    )


class Halves(mdbench.Protocol):
    """Hold out every other pair."""

    name = "halves"
    step: int = 2

    def splits(self, data, seed):
        tested = np.arange(len(data.pairs)) % self.step == 0
        yield mdbench.Split("half", data.pairs[~tested], data.pairs[tested], ~data.known)


class WordedHalves(Halves):
    name = "worded"
    title = "Every other pair"

    def methods_phrase(self):
        return f"one pair in {self.step} was held out"


class Embedder(Degree):
    name = "embedder"
    needs = ("semantic",)
    wants = ("family", "absent")


def methods_of(**suite):
    results = mdbench.run({"datasets": [SMALL], "metrics": ["auc"], **suite}, jobs=1)
    return results, render_pages(results, {})["paper/methods.tex"].decode()


def test_a_third_partys_components_describe_themselves():
    results, text = methods_of(models=[Embedder()], protocols=[Halves(), WordedHalves(step=3)])
    assert "Under Every other pair, one pair in 3 was held out." in text
    assert "the protocol halves (hold out every other pair), with step set to 2." in text
    described = results.manifest["descriptions"]
    assert described["protocols"]["worded"]["title"] == "Every other pair"
    assert described["metrics"]["auc"]["title"] == "AUC"
    assert described["models"]["embedder"]["title"] == "embedder"  # Not its parent's.


def test_a_model_is_credited_with_the_inputs_that_it_was_given_and_no_others():
    _, text = methods_of(models=[Embedder(), "random"])
    assert "recipe" not in text and "absent" not in text
    assert "random was given the training pairs alone." in text
    assert "side data (semantic) and side data (family, where the dataset has it)." in text
    _, text = methods_of(models=["ncpmda", "rlsmda"])
    assert "NCPMDA and RLSMDA were given the training pairs and the similarities." in text
    assert "In the recipe leak-free" in text


def test_two_programs_are_not_variants_of_each_other():
    programs = {
        label: Command(run=[sys.executable, f"/home/O'Brien, J. (old)/{label}.py", "--in=/a b/x"])
        for label in ("one", "two")
    }
    results = results_of(
        [cell(label, 1) for label in programs],
        models={label: entry_of(each) for label, each in programs.items()},
        descriptions={
            "models": {
                label: description_of(each) | {"needs": [], "wants": []}
                for label, each in programs.items()
            }
        },
    )
    text = render_pages(results, {})["paper/methods.tex"].decode()
    assert (
        f"two is a separate program, run as {Path(sys.executable).name} two.py -{{}}-in=x." in text
    )


def test_neither_the_methods_nor_the_settings_give_a_folder():
    home = "/home/someone/O'Brien, J. (old work)"
    run = ["/home/someone/bin/python", f"{home}/train.py", "--data=/home/someone/a b/x.csv"]
    theirs = {"name": "command", "run": run, "environment": {"PATH": "/bin:/home/someone/bin"}}
    models = {
        "theirs": theirs | {"settings": {"weights": "C:\\Users\\someone\\w.pt"}},
        "other": theirs | {"settings": {"weights": "/home/someone/v.pt"}},
        "tuned": {"name": "m", "file": "unused", "tune": {"over": {"file": [f"{home}/a", "b"]}}},
    }
    cells = [cell(label, 1, note="see /home/someone/notes.txt") for label in models]
    cells += [cell(f"g{n}", 1, grid="g", point={"file": f"{home}/{n}.csv"}) for n in (1, 2)]
    pages = render_pages(results_of(cells, models=models), {})
    for name in ("paper/methods.tex", "tables/settings.csv", "paper/tables/settings/all.tex"):
        text = pages[name].decode()
        assert [word for word in ("someone", "Brien", "old work", "unused") if word in text] == []
    assert (
        "other is theirs with settings.weights set to v.pt" in pages["paper/methods.tex"].decode()
    )


@pytest.mark.parametrize("text", ["./run.py", "a/b", "1 / 2", "https://example.org/a/b", "</b>"])
def test_what_is_no_absolute_path_stays(text):
    assert without_folders(text) == localised(text) == text


WORD = st.text("abcé_1", min_size=1, max_size=5)


@given(
    st.sampled_from(["", "python ", "--in=", "cat '", "-I"]),
    st.sampled_from([("/", "/"), ("~/", "/"), ("C:\\", "\\"), ("\\\\", "\\"), ("file:///", "/")]),
    st.lists(st.lists(WORD, min_size=1, max_size=3).map(" ".join), max_size=5),
    WORD,
)
def test_a_path_keeps_only_its_last_part(before, style, folders, name):
    root, separator = style
    assert localised([before + root + separator.join([*folders, name])]) == [before + name]
