import csv
from typing import ClassVar

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench import Evidence, InputError, MdbenchError, Support, find_name
from mdbench.cli.predict import command
from mdbench.cli.printed_candidates import print_prediction
from mdbench.core.settings import Settings, using
from mdbench.prediction.wording import standing
from tests.prediction.tiny import HOSTILE, Backwards, Tiny, offer, write_pairs

pytestmark = pytest.mark.usefixtures("in_this_process")


def rank(*diseases, model=None, **options):
    return mdbench.rank_candidates(Tiny(), model or Backwards(), diseases, **options)


def cli(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).output


def test_candidates_are_the_unknown_pairs_best_first():
    table = mdbench.predict(Tiny(), Backwards(), "lung NEOPLASMS", top=3)
    assert table[["rank", "mirna", "score"]].to_numpy().tolist() == [
        [1, "m5", 5],
        [2, "m4", 4],
        [3, "m3", 3],
    ]
    assert set(table["disease"]) == {"Neoplasms, Lung"}
    assert set(table["evidence"]) == {"not covered"}


def test_known_pairs_are_marked_when_included():
    found = rank("Flu", include_known=True, top=3)
    assert found.candidates["status"].tolist() == ["new", "new", "known"]
    # Degree lists m0, m1 and m2, and half of the six miRNAs are known for Flu.
    assert found.summary.iloc[0].tolist() == ["Flu", "known", 3, 3, 1, 2, 1.5]


def test_a_repeated_disease_is_one_disease():
    assert rank("gout").candidates["mirna"].tolist() == ["m5", "m3"]
    assert sorted(rank(mirna="m3").candidates["disease"]) == ["Gout", "Neoplasms, Lung", "Rare"]
    assert "Gout" not in rank(mirna="m2").candidates["disease"].tolist()


def test_hiding_empties_every_copy_and_rebuilds_the_similarities():
    found = rank("Gout", hide_disease="gout")
    (view,) = Backwards.views
    assert not view.known[:, 1:3].any()
    assert view.known.sum() == 5
    assert view.disease_similarity[1, 2] == view.disease_similarity[1, 4] == 1
    hidden = found.candidates[found.candidates["status"] == "hidden"]
    assert hidden["mirna"].tolist() == ["m4", "m2", "m1", "m0"]


def test_a_hidden_mirna_is_ranked_even_outside_the_top():
    found = rank("Flu", hide_mirna="m0", top=1)
    assert not Backwards.views[0].known[0].any()
    assert found.withheld.iloc[0].tolist() == ["Flu", "m0", "Flu", "hidden", 4, 4]


def test_consensus_averages_percentiles():
    table = rank("Lung Neoplasms", model=[Backwards(), "degree"]).candidates.set_index("mirna")
    # Of m2 to m5, backwards gives 1, 2, 3, 4 quarters, and degree gives 4, 2.5, 2.5, 1.
    assert table["score"].to_dict() == {"m4": 5.5 / 8, "m2": 5 / 8, "m5": 5 / 8, "m3": 4.5 / 8}
    assert table["degree rank"].to_dict() == {"m2": 1, "m3": 2, "m4": 2, "m5": 4}


def test_diseases_with_no_known_mirna():
    assert len(rank("Rare").candidates) == 6
    found = mdbench.rank_candidates("simulated", Backwards(), new_disease="Novel", top=2)
    view = Backwards.views[-1]
    assert view.diseases[-1] == "Novel" and not view.known[:, -1].any()
    assert found.candidates["disease"].tolist() == ["Novel"] * 2
    assert any("has no place" in note for note in found.notes)


def test_a_fit_is_shared_only_by_the_same_question(tmp_path):
    with using(Settings(cache=tmp_path)):
        rank("Flu"), rank("Gout"), rank("Gout", seed=1), rank("Gout", hide_mirna="m1")
    assert len(list(tmp_path.glob("records-*/*/*"))) == 3


class Warm(Backwards):
    new_disease: ClassVar[bool] = False


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"disease": "lung cancr"},
            "tiny has no disease 'lung cancr'. Did you mean 'Neoplasms, L",
        ),
        ({"mirna": "m22"}, "no miRNA 'm22'. Did you mean 'm2'"),
        ({"disease": "x" * 10**6}, "1 to 500 characters"),
        ({}, "nothing to rank"),
        ({"disease": "Flu", "top": 0}, "--top is 0"),
        ({"disease": "Flu", "out": "list.doc"}, "End its name in .csv"),
        ({"disease": "Flu", "sources": "dbdemc"}, "no evidence source"),
        ({"new_disease": "flu"}, "has 'Flu' already"),
        ({"disease": "Rare", "model": Warm()}, "cannot rank for a new disease"),
        ({"disease": "Flu", "hide_disease": ["Flu", "Gout", "Lung Neoplasms"]}, "every pair"),
    ],
)
def test_bad_questions_are_refused_before_any_fit(options, message):
    with pytest.raises(InputError, match=message):
        mdbench.predict(Tiny(), **{"model": Backwards(), **options})
    assert not Backwards.views


@given(st.permutations(["Carcinoma", "Non", "Small", "Cell", "Lung"]), st.sampled_from([" ", ", "]))
def test_disease_names_match_in_any_order(words, gap):
    names = ["Carcinoma, Small Cell Lung", "Carcinoma, Non-Small-Cell Lung"]
    assert find_name(gap.join(words).swapcase(), names, "disease", "here") == 1


def test_order_and_ambiguity_still_matter():
    names = ["hsa-mir-1-2", "hsa-mir-2-1", "hsa-mir-2-1*"]
    assert [find_name(name, names, "mirna", "") for name in ("miR-2-1", "mir-2-1*")] == [1, 2]
    with pytest.raises(InputError, match="'miR-7-3p' or 'miR-7-5p'"):
        find_name("mir-7", ["miR-7-3p", "miR-7-5p"], "mirna", "here")


@pytest.fixture
def databases(monkeypatch):
    mirnas, diseases = np.arange(6), np.arange(5)
    outside = Evidence(
        "outside", {(0, 0): [1], (2, 0): [8, 7], (3, 2): []}, mirnas != 5, diseases < 3, {(3, 0)}
    )
    inside = Evidence("inside", {(4, 0): [9]}, mirnas >= 0, diseases >= 0, trained_on=True)
    offer(monkeypatch, outside, inside)


def test_only_independent_evidence_for_an_untrained_pair_confirms(databases):
    found = rank("Lung Neoplasms", include_known=True)
    assert found.candidates[
        ["mirna", "evidence", "outside", "inside", "pmids"]
    ].to_numpy().tolist() == [
        ["m5", "not covered", "not covered", "not counted", ""],
        ["m4", "unconfirmed", "unconfirmed", "trained on", ""],
        ["m3", "unconfirmed", "trained on", "not counted", ""],
        ["m2", "confirmed", "confirmed", "not counted", "7 8"],
        ["m1", "trained on", "not counted", "not counted", ""],
        ["m0", "trained on", "trained on", "not counted", ""],
    ]


def test_the_confirmed_count_stands_beside_degree_and_chance(databases):
    found = rank("Lung Neoplasms", "Flu", top=2)
    assert found.summary.to_numpy().tolist() == [
        ["Neoplasms, Lung", "confirmed", 2, 1, 0, 1, 0.5],
        ["Flu", "confirmed", 2, 0, 0, 0, 0],
    ]
    assert "No independent source covers" in found.sentences("Flu")[0]
    assert rank("Gout").candidates["evidence"].tolist() == ["not covered", "confirmed"]


def test_evidence_is_weighed_and_each_paper_keeps_its_source(monkeypatch, capsys):
    everyone = np.ones(6, bool), np.ones(5, bool)
    screen, change = Support("screen", 1, mirnas=300), Support("expression", title="Up in flu")
    bulk = {(5, 0): [screen, Support("screen")], (4, 0): [screen], (3, 0): [change, change]}
    curated = {(5, 0): [Support("focused", 9, mirnas=2), Support("causal", 9), 4], (2, 0): []}
    offer(
        monkeypatch,
        Evidence("bulk", bulk, *everyone, title="Bulk DB"),
        Evidence("curated", curated, *everyone),
    )
    found = rank("Lung Neoplasms", top=3)
    assert found.candidates[["mirna", "evidence", "weight", "pmids"]].to_numpy().tolist() == [
        ["m5", "confirmed", "causal", "9 1 4"],
        ["m4", "confirmed", "screen", "1"],
        ["m3", "confirmed", "expression", ""],
    ]
    assert found.candidates["papers"][0] == (
        "PMID 9 (curated, causal); PMID 1 (Bulk DB, screen); PMID 4 (curated, listed)"
    )
    assert found.papers["source"].tolist() == ["curated", "bulk", "curated", "bulk", "bulk"]
    # Degree lists m2, m3 and m4, and each of the four candidates has a weight of its own.
    assert found.weights[["weight", "found", "degree", "chance"]].to_numpy().tolist() == [
        ["causal", 1, 0, 0.75],
        ["focused", 0, 0, 0],
        ["expression", 1, 1, 0.75],
        ["paper", 0, 0, 0],
        ["screen", 1, 1, 0.75],
        ["listed", 0, 1, 0.75],
    ]
    assert "the rest: expression change 1, screen 1." in found.sentences("Neoplasms, Lung")[1]
    print_prediction(found)
    assert "confirmed: screen" in capsys.readouterr().out
    assert b"confirmed: screen" in found.html()
    with pytest.raises(MdbenchError, match="Did you mean 'causal'"):
        Support("casual")


def test_a_standing_replaces_the_score_and_a_tie_lifts_nobody():
    found = rank("Lung Neoplasms", model="degree")  # m2 has two pairs, m3 and m4 one, m5 none.
    assert found.candidates["top percent"].tolist() == [25, 75, 75, 100]
    assert found.candidates["popularity rank"].tolist() == [1, 2, 2, 4]
    assert b"top 75%" in found.html() and b">score<" not in found.html()
    assert list(map(standing, (0.01, 0.31, 9.95, 10.2))) == [
        f"top {text}%" for text in ("0.1", "0.4", "10", "11")
    ]


def test_the_default_model_runs_on_simulated_data(tmp_path):
    small = "{name: simulated, mirnas: 60, diseases: 40}"
    shown = cli(
        "--dataset", small, "--disease", "disease 3", "--top", 4, "--out", tmp_path / "a.csv"
    )
    rows = list(csv.DictReader((tmp_path / "a.csv").open()))
    assert "mdstack" in shown and "simulated, so" in shown
    assert len(rows) == 4 and all(row["mirna"] in shown for row in rows)


def test_names_stay_text_in_every_output(tmp_path):
    pairs = write_pairs(tmp_path / "pairs.csv", [f"{name} " * 2 for name in HOSTILE], HOSTILE)
    asked = ["--dataset", pairs, "--model", "degree", "--include-known"]
    asked += [part for name in HOSTILE for part in ("--disease", name)]
    for suffix in ("csv", "xlsx", "html"):
        shown = cli(*asked, "--out", tmp_path / "out" / f"list.{suffix}")
    assert all(f"\n{name}\n" in shown for name in HOSTILE)
    assert len(list((tmp_path / "out").iterdir())) == 3

    cells = {cell for row in csv.reader((tmp_path / "out/list.csv").open()) for cell in row}
    assert {"'=1+1", "a|b", "a_b & 50%", "../x"} <= cells and "=1+1" not in cells
    book = openpyxl.load_workbook(tmp_path / "out/list.xlsx")
    written = [cell for sheet in book for row in sheet for cell in row]
    assert set(HOSTILE) <= {cell.value for cell in written}
    assert {cell.data_type for cell in written} == {"s", "n"}
    assert "why" in cells and "why" in [cell.value for cell in book["candidates"][1]]
    assert " why " in shown and "by popularity alone" in shown
    page = (tmp_path / "out/list.html").read_text()
    assert "<script>alert" not in page and "&lt;script&gt;alert" in page


def test_the_dataset_is_not_overwritten(tmp_path):
    pairs = write_pairs(tmp_path / "pairs.csv", ["m1", "m2", "m3"], ["A", "B", "C"])
    with pytest.raises(InputError, match="is read by this prediction"):
        mdbench.predict(pairs, "degree", "A", out=pairs)


def test_nor_is_a_file_of_the_recipe_or_of_the_model(tmp_path):
    pairs = write_pairs(tmp_path / "pairs.csv", ["m1", "m2", "m3"], ["A", "B", "C"])
    (tmp_path / "lib").mkdir()
    (matrix := tmp_path / "lib/matrix.csv").write_text(content := "1,0,0\n0,1,0\n0,0,1\n")
    part = {"name": "matrix", "path": matrix, "in_order": True, "independent": True}
    program = {"name": "command", "run": ["fit"], "include": [str(matrix.parent)], "order": "any"}
    own_recipe = {"name": "mine", "mirna": part, "disease": "gip"}
    for model, recipe in (("ncpmda", own_recipe), (program, "gip")):
        with pytest.raises(InputError, match="is read by this prediction"):
            mdbench.predict(pairs, model, "A", similarity=recipe, out=matrix)
    assert matrix.read_text() == content
