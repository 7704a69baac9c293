from typing import ClassVar

import numpy as np
import pytest

import mdbench
from mdbench import Side
from mdbench.core.settings import Settings, using
from tests.prediction.tiny import Backwards, Papers, Tiny

pytestmark = pytest.mark.usefixtures("in_this_process")


def paper(pmid, disease, numbers):
    return [(pmid, f"m{number:02}", disease) for number in numbers]


# After three papers, A has m00 alone and B has all 14, so the one list is A's, of m01 to m13.
EARLY = [*paper(1, "A", [0]), *paper(2, "B", range(11)), *paper(3, "B", [11, 12, 13])]
LATER = [*paper(4, "A", [1, 2, 8, 9, 10, 13, 99]), *paper(4, "C", [3])]
COUNTS = ["first rank", "last rank", "of", "found", "degree", "paper-count"]


def rank(rows, disease="C", model=None, kind=Papers, **options):
    return mdbench.rank_candidates(kind(rows=rows), model or Backwards(), disease, **options)


def test_a_back_test_worked_on_paper():
    found = rank(EARLY + LATER)
    # The model's first ten are m13 to m04. Degree ties them all, and lists m01 to m10.
    # Paper-count puts the three of the small paper first, and then m01 to m07.
    assert found.back_test[COUNTS].to_numpy().tolist() == [
        [1, 10, 10, 4, 5, 3],
        [11, 20, 3, 2, 1, 3],
    ]
    assert found.back_test["chance"].tolist() == pytest.approx([10 * 6 / 13, 3 * 6 / 13])
    shown = found.candidates[["reported later", "floor reported later", "back-tested"]]
    assert shown.to_numpy().tolist() == [[0.4, 0.5, 10]] * 10 + [[2 / 3, 1, 3]] * 4
    (sentence,) = found.sentences("C")
    assert "6 of 13 candidates (46%)" in sentence and "no better" in sentence
    assert any("first 3 of 4 papers, up to PMID 3" in note for note in found.notes)


def test_known_pairs_take_no_rank_from_the_candidates(tmp_path):
    found = rank(EARLY + LATER, include_known=True, out=tmp_path / "blanks.xlsx")
    assert found.candidates["back-tested"].fillna(0).tolist() == [10] * 10 + [3, 0, 3, 3, 3]


def test_reports_with_no_date_are_as_if_they_did_not_exist():
    dated, found = rank(EARLY + LATER), rank([*EARLY, *LATER, (0, "m13", "A"), (0, "m12", "A")])
    assert found.back_test.equals(dated.back_test)
    assert any("ignores the 1 pairs that have no PMID" in note for note in found.notes)
    assert ["may flatter" in next(each.lists()).opening for each in (dated, found)] == [False, True]


def test_a_later_report_under_another_name_is_no_news():
    assert rank([*EARLY, *LATER, (4, "m00", "a ")]).back_test["found"].sum() == 6


def test_hidden_pairs_are_neither_trained_on_nor_found():
    found = rank(EARLY + LATER, hide_mirna="m13")
    assert "m13" not in Backwards.views[-1].mirnas
    assert found.back_test[["of", "found"]].sum().tolist() == [12, 5]


class WithSideData(Papers):
    def side_data(self):
        def targets(data):
            return np.array(
                [(1, "EARLY", 2), (1, "LATER", 4), (data.mirnas.index("m99"), "NEW", 1)]
            )

        def terms(data):
            return np.array(data.diseases)

        def listed(data):
            return np.full(len(data.mirnas), "EARLY;LATER")

        return {
            "targets": Side(listed, independent=True, axes=("mirna",), by_paper=targets),
            "spelling": Side(lambda data: np.array(data.mirnas), independent=True),
            "terms": Side(terms, independent=True, axes=(None,)),
        }


class Nosy(Backwards):
    wants = ("targets", "spelling", "terms")


def test_the_earlier_fit_sees_what_a_dataset_of_the_earlier_papers_would_show():
    # The later names come in the middle, so that every index moves.
    rank([*EARLY[:3], *LATER[-2:], *EARLY[3:], *LATER[:-2]], model=Nosy(), kind=WithSideData)
    seen = Backwards.views[-1]
    honest = mdbench.training_view(Papers(rows=[*EARLY[:3], *EARLY[3:]]), Backwards())
    rows = [seen.mirnas.index(name) for name in honest.mirnas]
    assert sorted(seen.mirnas) == sorted(honest.mirnas) and seen.diseases == honest.diseases
    assert np.array_equal(seen.known[rows], honest.known)
    assert np.allclose(seen.mirna_similarity[np.ix_(rows, rows)], honest.mirna_similarity)
    assert np.allclose(seen.disease_similarity, honest.disease_similarity)
    assert len(seen.reports) == len(EARLY) and seen.cut == "latest"
    assert tuple(seen.side["spelling"]) == seen.mirnas and tuple(seen.side["terms"]) == ("A", "B")
    assert seen.side["targets"].tolist() == ["", "EARLY"] + [""] * 12


@pytest.mark.parametrize("seed", range(3))
def test_it_counts_what_predict_would_have_listed_at_the_cut(seed):
    rng = np.random.default_rng(seed)
    rows = [
        (pmid, f"m{rng.integers(30):02}", f"D{int(14 * rng.random() ** 2)}")
        for pmid in range(1, 81)
        for _ in range(rng.integers(1, 4))
    ]
    early, models = [row for row in rows if row[0] <= 60], ["rwrmda", "ncpmda"][: 1 + seed % 2]
    (band,) = rank(rows, "D3", models, top=10).back_test.to_dict("records")

    def degree(rows, disease):
        return len({mirna for _, mirna, own in rows if own == disease})

    now, then = degree(rows, "D3"), {row[2]: degree(early, row[2]) for row in early}
    gaps = {name: max(now, count) / min(now, count) for name, count in then.items()}
    peers = [name for name, gap in gaps.items() if gap <= sorted(gaps.values())[9]]
    assert band["lists"] == len(peers) < len(then)
    for column, model in (("found", models), ("degree", "degree"), ("paper-count", "paper-count")):
        lists = rank(early, peers, model, top=10, back_test=False).candidates
        listed = set(zip(lists["mirna"], lists["disease"], strict=True))
        assert (band["of"], band[column]) == (len(listed), len(listed & {row[1:] for row in rows}))


def test_the_earlier_fit_is_stored(tmp_path):
    rows = "\n".join(f"{mirna},{disease},{pmid}" for pmid, mirna, disease in EARLY + LATER)
    (tmp_path / "pairs.csv").write_text(f"miRNA,disease,PMID\n{rows}\n")
    stored = []
    with using(Settings(cache=tmp_path / "store")):
        for disease in ("A", "C"):
            assert len(mdbench.rank_candidates(tmp_path / "pairs.csv", "degree", disease).back_test)
            stored.append(
                {each: each.stat().st_ino for each in tmp_path.glob("store/records-*/*/*")}
            )
    assert len(stored[0]) == 2 and stored[0] == stored[1]


class Elsewhere(Backwards):
    external: ClassVar[bool] = True


class Picky(Backwards):
    def score(self, train):
        if "C" not in train.diseases:
            raise mdbench.Skip("it needs C")
        return super().score(train)


LEAKING = {"name": "all", "mirna": "gip", "disease": "gip", "all-pairs": True}


@pytest.mark.parametrize(
    ("rows", "options", "reason"),
    [
        ([(0, *row[1:]) for row in EARLY + LATER], {}, "gives no PMIDs"),
        ([(7, *row[1:]) for row in EARLY + LATER], {}, "cites a single paper"),
        (EARLY + LATER[-2:], {}, "add no pair between the names of the earlier ones"),
        (EARLY + LATER, {"similarity": LEAKING}, "recipe leaks"),
        (EARLY + LATER, {"model": Elsewhere()}, "made elsewhere"),
        (EARLY + LATER, {"model": Picky()}, "it needs C"),
        (EARLY + LATER, {"hide_disease": "C"}, "no disease first appears in the latest"),
    ],
)
def test_a_back_test_that_cannot_be_made_is_left_out_with_the_reason(rows, options, reason):
    found = rank(rows, **options)
    assert found.back_test.empty and "reported later" not in found.candidates
    assert [note for note in found.notes if "no back-test" in note and reason in note]


def test_a_new_disease_is_back_tested_on_those_that_first_appear_after_the_cut():
    found = rank(EARLY + LATER, "A", new_disease="N")
    new = found.back_test.query("query == 'N'")
    # C is the only one. Its one pair, with m03, is 11th of the model's 14 and 4th of degree's.
    assert new[["lists", *COUNTS[:5]]].to_numpy().tolist() == [
        [1, 1, 10, 10, 0, 1],
        [1, 11, 20, 4, 1, 0],
    ]
    assert not Backwards.views[-1].known[:, -1].any() and "m99" not in Backwards.views[-1].mirnas
    assert found.back_test.query("query == 'A'").equals(rank(EARLY + LATER, "A").back_test)


def test_it_can_be_turned_off():
    found = mdbench.rank_candidates(Tiny(), Backwards(), "Flu", back_test=False)
    assert not any("back-test" in note for note in found.notes)
