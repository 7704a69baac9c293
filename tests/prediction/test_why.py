import numpy as np
import pytest

import mdbench
from mdbench import Evidence, InputError, Side
from tests.prediction.tiny import Backwards, Papers, offer

pytestmark = pytest.mark.usefixtures("in_this_process")

ROWS = [
    (10, "f1", "Gout"), (10, "x", "Gout"), (11, "f1", "Gout"),
    (12, "f2", "Flu"), (13, "f2", "Mumps"),
    (14, "x", "Flu"), (14, "x", "Mumps"), (15, "y", "Acne"),
]  # fmt: skip


def rank(dataset=None, model=None, **options):
    dataset, options = dataset or Papers(rows=ROWS), {"disease": "Gout", **options}
    return mdbench.rank_candidates(dataset, model or Backwards(), back_test=False, **options)


def whys(**options):
    return dict(rank(**options).candidates[["mirna", "why"]].to_numpy())


def test_why_as_worked_on_paper():
    assert whys() == {
        "f2": "Rank 1 by popularity alone. Related miRNAs known in this disease: "
        "f1 (family f; PMID 11 +1), x (2 of 3 diseases in common; PMID 10).",
        "y": "Rank 2 by popularity alone. No related pair is known.",
    }
    assert rank().related["pmids"].tolist() == ["11 10", "10"]  # The smaller paper comes first.


def test_why_owes_nothing_to_the_model_the_recipe_or_the_evidence(monkeypatch):
    plain = whys()
    offer(monkeypatch, Evidence("other", {(3, 0): [77], (2, 0): [78]}, *[np.ones(4, bool)] * 2))
    leaking = {"name": "all", "mirna": "gip", "disease": "gip", "all-pairs": True}
    assert whys(model="ncpmda", similarity=leaking) == plain


def test_hidden_pairs_are_no_facts():
    without = [row for row in ROWS if row[2] != "Mumps"]
    assert whys(hide_disease="Mumps") == whys(dataset=Papers(rows=without)) != whys()
    assert "f1 (" not in whys(hide_mirna="f1")["f2"]


def test_a_known_pair_does_not_explain_itself_under_another_name():
    rows = [(1, f"hsa-mir-9-{locus}", disease) for locus in (1, 2) for disease in ("Gout", "Flu")]
    rows += [(2, "hsa-mir-7", disease) for disease in ("Flu", "Acne")] + [
        (3, "hsa-mir-9-1", "Acne")
    ]
    related = rank(Papers(rows=rows), include_known=True, sources=()).related
    assert related.loc[related["kind"] == "mirna", ["mirna", "related"]].to_numpy().tolist() == [
        ["hsa-mir-7", "hsa-mir-9-1"]
    ]


@pytest.mark.parametrize("independent", [True, False])
def test_only_independent_side_data_relates_and_its_failure_is_noted(independent):
    class Described(Papers):
        def side_data(self):
            def offline(data):
                raise InputError("Could not download it.")

            semantic = np.array([[1, 0.5, 0.1, np.nan]] * 4)
            return {
                "family": Side(offline, independent),
                "semantic": Side(lambda _: semantic, independent),
            }

    found = rank(Described(rows=ROWS), model="degree")
    assert ("Flu (semantic similarity 0.50; PMID 12)" in found.candidates["why"][0]) == independent
    assert any("without the side data 'family'" in note for note in found.notes) == independent


@pytest.mark.parametrize("seed", range(3))
def test_related_entities_are_those_of_the_plain_definition(seed):
    rng = np.random.default_rng(seed)
    pairs = {(f"m{rng.integers(90)}", f"D{rng.integers(8)}") for _ in range(260)}
    dataset = Papers(rows=[(0, *pair) for pair in sorted(pairs)])
    found = rank(dataset, disease=["D0", "D1"], mirna=min(pairs)[0], top=99, include_known=True)

    def closest(entity, partner, pairs):
        partners = {own: {p for e, p in pairs if e == own} for own, _ in pairs}
        ranked = []
        for other, theirs in partners.items():
            shared, either = len(partners[entity] & theirs), len(partners[entity] | theirs)
            if other != entity and partner in theirs and shared >= 2 and shared / either >= 0.25:
                ranked.append((-shared / either, other))
        return [other for _, other in sorted(ranked)[:2]]

    turned = {pair[::-1] for pair in pairs}
    expected = [
        [mirna, disease, name]
        for mirna, disease in found.candidates[["mirna", "disease"]].to_numpy()
        for name in closest(mirna, disease, pairs) + closest(disease, mirna, turned)
    ]
    assert len(expected) > 200
    assert found.related[["mirna", "disease", "related"]].to_numpy().tolist() == expected
