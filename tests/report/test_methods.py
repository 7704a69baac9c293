import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdbench.core.component import entry_of
from mdbench.report.methods.phrases import metric_phrase, protocol_phrase
from mdbench.report.settings import localised, without_folders
from mdbench_plugins.metrics.auc import Auc
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.protocols.temporal import USUAL_CUTS, Temporal
from tests.report.made_up import CITATION, cell, results_of
from tests.report.pages import render_pages


def test_the_methods_are_prose_with_references(marked_report):
    text = (marked_report / "methods.tex").read_text("utf-8")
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
    references = (marked_report / "references.bib").read_text("utf-8")
    assert references.count(CITATION) == references.count("@article{cameron2011multiway,") == 1


def test_a_matrix_in_an_old_manifest_was_supplied_on_nobodys_word():
    results = results_of([cell("a", 1, similarity="own")])
    side = {"fusion": "fill", "parts": [{"name": "matrix", "label": "matrix"}]}
    results.manifest["resolved"]["similarities"]["own"] |= {"mirna": side, "disease": side}
    text = render_pages(results, {})["methods.tex"].decode()
    assert "with nobody's word" in text and "the training pairs" not in text


def test_phrases_follow_the_parameters_of_real_components():
    assert protocol_phrase(entry_of(KFold(folds=10, repeats=3)), "") == (
        "the known pairs were dealt at random into 10 folds, and each fold was held out in turn, "
        "in 3 repeats"
    )
    by_default = protocol_phrase(entry_of(Temporal()), "")
    assert by_default == protocol_phrase(entry_of(Temporal(cuts=USUAL_CUTS)), "")
    assert metric_phrase("rare", entry_of(Auc(per="disease", max_degree=4)), "") == (
        "the area under the ROC curve within each disease for diseases with at most 4 training "
        "pairs (rare)"
    )
    assert protocol_phrase({"name": "own", "k": 2}, "Hold out twins.") == (
        "the splits were made by the protocol own (hold out twins), with k set to 2"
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
    for name in ("methods.tex", "tables/settings.csv", "tables/settings.tex"):
        text = pages[name].decode()
        assert [word for word in ("someone", "Brien", "old work", "unused") if word in text] == []
    assert "run as python train.py -{}-data=x.csv" in pages["methods.tex"].decode()
    assert "other is theirs with settings.weights set to v.pt" in pages["methods.tex"].decode()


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
