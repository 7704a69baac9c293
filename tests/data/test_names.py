import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdbench import NameNote
from mdbench.names.disease import disease_key, synonyms, word_key
from mdbench.names.mirna import is_human_mirna, match_mirnas, mirna_spelling, mirna_stem
from mdbench_plugins.datasets.resources.mesh import load_mesh
from mdbench_plugins.datasets.resources.normalise import normalise
from mdbench_plugins.names.rename import from_reports, rename, tidy


def named_pairs(data):
    return [(data.mirnas[i], data.diseases[j]) for i, j in data.pairs]


@pytest.mark.parametrize(
    ("name", "spelling", "stem"),
    [
        (" Hsa-miR-200C ", "hsa-mir-200c", "hsa-mir-200c"),
        ("miR21", "hsa-mir-21", "hsa-mir-21"),
        ("microRNA-21-5p", "hsa-mir-21-5p", "hsa-mir-21"),
        ("has-mir-145", "hsa-mir-145", "hsa-mir-145"),
        ("hsa_miR_17*", "hsa-mir-17*", "hsa-mir-17"),
        ("let-7a-2-3p", "hsa-let-7a-2-3p", "hsa-let-7a"),
        ("hsa-mir-1-1", "hsa-mir-1-1", "hsa-mir-1"),
        ("hsa-mir-17-92", "hsa-mir-17-92", "hsa-mir-17-92"),
        ("mmu-mir-290-3p", "mmu-mir-290-3p", "mmu-mir-290"),
        ("HOTAIR", "hotair", "hotair"),
    ],
)
def test_mirna_forms(name, spelling, stem):
    assert (mirna_spelling(name), mirna_stem(name)) == (spelling, stem)


def test_only_human_mirnas_count_as_such():
    names = ["miR-21", "mmu-mir-21", "hsa190", "sim-mir-1"]
    assert [is_human_mirna(name) for name in names] == [True, False, False, False]


def test_a_mirna_matches_its_arms_and_loci_but_no_neighbour():
    catalogue = ["mir-21-5p", "mir-21-3p", "mir-210", "mir-21a", "mmu-mir-21", "mir-9-1", "mir-9-2"]
    names = ["hsa-miR-21", "mir-21-3p", "mir-2", "mir-9-2", "mir-9-5p"]
    assert match_mirnas(names, catalogue) == [[0, 1], [1], [], [6], [5, 6]]


def test_an_alias_is_a_last_resort_and_never_crosses_arms():
    aliases = {"hsa-mir-103": ["mir-103a"], "hsa-mir-21-5p": ["mir-21"], "hsa-mir-7": ["mir-103a"]}
    catalogue = ["mir-103a", "mir-21-3p", "mir-7"]
    assert match_mirnas(["mir-103", "mir-21-5p", "mir-7"], catalogue, aliases) == [[0], [], [2]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Carcinoma, Hepatocellular", "hepatocellular carcinoma (HCC) "),
        ("Sjogren's Syndrome", "Sjögren syndrome"),
        ("breast cancer", "Breast Neoplasms"),
        ("Brain Injuries", "brain injury"),
        ("Gastric Neoplasms", "stomach cancer"),
    ],
)
def test_names_of_one_disease(one, other):
    assert disease_key(one) == disease_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Leukemia", "Leukemia, Myeloid"),
        ("Hepatitis B", "Hepatitis C"),
        ("Hepatitis (HBV)", "Hepatitis"),
        ("Diabetes (type 1)", "Diabetes (type 2)"),
        ("small cell lung cancer", "non-small cell lung cancer"),
        ("ER+ breast cancer", "ER- breast cancer"),
        ("Disease 1", "Disease 11"),
        ("?", "!"),
    ],
)
def test_names_of_different_diseases(one, other):
    assert disease_key(one) != disease_key(other)


@given(st.lists(st.text("abcdxyz123", min_size=1), min_size=1, max_size=4), st.randoms())
def test_word_order_and_case_do_not_matter(words, random):
    shuffled = random.sample(words, len(words))
    assert word_key(" ".join(words)) == word_key(", ".join(shuffled).upper())


def test_tidying_keeps_the_commonest_spelling_and_says_so():
    data = tidy(from_reports([("A ", "x"), ("a", "x"), ("a", "y")], pmid=[1, 2, 3]))
    assert named_pairs(data) == [("a", "x"), ("a", "y")]
    assert data.evidence["pair"].tolist() == [0, 0, 1]
    assert NameNote("mirna", "merged", "A ", "a") in data.notes


def test_dropping_a_name_drops_its_reports():
    data = from_reports([("a", "x"), ("b", "y"), ("a", "y")], pmid=[1, 2, 3])
    kept = rename(data, ["a", "b"], ["", "z"])
    assert named_pairs(kept) == [("b", "z"), ("a", "z")]
    assert kept.evidence["pmid"].tolist() == [2, 3]
    assert [note[:3] for note in kept.notes] == [
        ("disease", "dropped", "x"),
        ("disease", "renamed", "y"),
    ]


@given(st.lists(st.tuples(st.sampled_from("aAbBc"), st.sampled_from("xXyz")), min_size=1))
def test_every_report_still_points_at_its_pair(reports):
    data = tidy(from_reports(reports, pmid=np.arange(len(reports))))
    pairs = ["".join(pair).lower() for pair in named_pairs(data)]
    assert len(set(pairs)) == len(pairs)
    assert [pairs[pair] for pair in data.evidence["pair"]] == ["".join(r).lower() for r in reports]


@pytest.mark.real_data
def test_every_synonym_leads_to_a_heading_and_is_not_one_itself():
    mesh = load_mesh()
    assert set(synonyms().values()) <= set(mesh.tree_numbers)
    assert all(mesh.heading(key) == heading for key, heading in synonyms().items())


@pytest.mark.real_data
def test_the_faulty_line_of_the_mesh_file_is_passed_over():
    assert load_mesh().tree_numbers["Cardiovascular Diseases"] == ["C14"]


@pytest.mark.real_data
def test_normalising():
    reports = [
        ("miR-103", "MESH:D001943"),
        ("hsa-miR-103a-3p", "breast cancer"),
        ("mir-99999", "Breast"),
        ("let-7a-1", "Breast Neopl"),
    ]
    data = normalise(from_reports(reports))
    assert named_pairs(data) == [
        ("hsa-mir-103a", "Breast Neoplasms"),
        ("hsa-mir-99999", "Breast"),
        ("hsa-let-7a", "Breast Neopl"),
    ]
    unmatched = [note.name for note in data.notes if note.action == "unmatched"]
    assert unmatched == ["hsa-mir-99999", "Breast Neopl"]
    assert normalise(from_reports(reports), stems=False).mirnas[1] == "hsa-mir-103a-3p"
