import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdbench import Data, NameNote
from mdbench_plugins.datasets.simulated import Simulated
from mdbench_plugins.names.align import align_axes, align_pairs, place_pairs
from mdbench_plugins.names.rename import from_reports
from tests.data.public import load

TWINS = from_reports(
    [
        ("mir-1", "Glioma "),
        ("mir-2", "Glioma"),
        ("mir-3", "Glioma"),
        ("mir-4", "Colon Neoplasms"),
        ("mir-2", "Colonic Neoplasms"),
        ("mir-3", "Colonic Neoplasms"),
    ]
)


def landed(source, onto, **options):
    pairs, _ = align_pairs(source, onto, **options)
    return [(onto.mirnas[i], onto.diseases[j]) for i, j in pairs]


def test_a_pair_known_in_a_duplicate_column_does_not_pass_for_new():
    source = from_reports([("miR-1-3p", "glioma"), ("mir-4", "Colonic Neoplasms")])
    assert landed(source, TWINS) == [("mir-1", "Glioma "), ("mir-4", "Colon Neoplasms")]


def test_a_new_pair_lands_once_on_the_larger_column():
    source = from_reports([("mir-4", "Glioma "), ("mir-1", "Colon Neoplasms")])
    assert landed(source, TWINS) == [("mir-4", "Glioma"), ("mir-1", "Colonic Neoplasms")]
    assert len(landed(source, TWINS, everywhere=True)) == 4
    assert align_axes(source, TWINS) == ([[3], [0]], [[1, 0], [3, 2]])


def test_a_stem_covers_the_known_loci_and_otherwise_prefers_its_own_spelling():
    onto = from_reports([("mir-9-1", "x"), ("mir-9-2", "x"), ("mir-9-1", "y"), ("mir-9", "z")])
    assert landed(from_reports([("mir-9", "x")]), onto) == [("mir-9-1", "x"), ("mir-9-2", "x")]
    assert landed(from_reports([("mir-9-2", "y")]), onto) == [("mir-9-2", "y")]


def test_the_sources_mesh_heading_links_a_renamed_disease_both_ways():
    newer = from_reports([("mir-2", "Glial Growth")], mesh=["Glioma"])
    assert landed(newer, TWINS) == [("mir-2", "Glioma")]
    assert landed(TWINS, newer) == [("mir-2", "Glial Growth")]


def test_a_sources_own_mapping_is_many_to_many():
    source = from_reports([("mir-1", "Other")], hmdd2=["Colon Neoplasms;Colonic Neoplasms"])
    assert landed(source, TWINS) == [("mir-1", "Colon Neoplasms"), ("mir-1", "Colonic Neoplasms")]
    assert place_pairs(source, TWINS)[0].tolist() == [0, 0]


def test_unmatched_names_are_listed():
    pairs, notes = align_pairs(from_reports([("mir-11", "Glioma"), ("mir-1", "Glio")]), TWINS)
    assert pairs.shape == (0, 2)
    assert notes == (
        NameNote("mirna", "unmatched", "mir-11"),
        NameNote("disease", "unmatched", "Glio"),
        NameNote("pair", "dropped", "2 pairs have an unmatched name"),
    )


@given(st.integers(0, 1000))
def test_alignment_undoes_a_shuffle(seed):
    onto, source = (Simulated(mirnas=12, diseases=11, seed=seed + n).load() for n in (0, 1))
    rng = np.random.default_rng(seed)
    rows, columns = rng.permutation(12), rng.permutation(11)
    shuffled = Data(
        tuple(source.mirnas[row] for row in rows),
        tuple(source.diseases[column].upper() for column in columns),
        np.argwhere(source.known[np.ix_(rows, columns)]),
    )
    pairs, notes = align_pairs(shuffled, onto)
    assert (sorted(pairs.tolist()), notes) == (source.pairs.tolist(), ())


# A plain join finds 1,302 known in the first: it misses one under the mapping's "Sjogrens".
@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "mapped", "known"),
    [("huang2019", 9863, 1303), ("huang2019-causal", 3412, 612), ("huang2019-dbdemc", 10959, 775)],
)
def test_huangs_sets_go_through_their_mapping(name, mapped, known):
    hmdd2 = load("hmdd2")
    pairs, notes = align_pairs(load(name), hmdd2)
    assert not notes
    assert len({(i, hmdd2.diseases[j].strip()) for i, j in pairs}) == mapped
    assert np.count_nonzero(~hmdd2.known[*pairs.T]) == mapped - known


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["hmdd2", "hmdd2-clean", "merged"])
def test_a_dataset_that_holds_hmdd2_gives_all_of_it_back(name):
    hmdd2 = load("hmdd2")
    pairs, _ = align_pairs(load(name), hmdd2)
    assert np.count_nonzero(hmdd2.known[*pairs.T]) == 5430


@pytest.mark.real_data
def test_between_releases_no_pair_of_a_plain_join_is_new():
    older, newer = load("hmdd2"), load("hmdd3.2")
    old_names = {(older.mirnas[i], older.diseases[j].strip().lower()) for i, j in older.pairs}
    reports = zip(newer.evidence["pair"], newer.evidence["mesh"], strict=True)
    repeats = [p for p, d in reports if (newer.mirnas[newer.pairs[p, 0]], d.lower()) in old_names]
    origins, cells = place_pairs(newer, older)
    assert len(set(repeats)) > 4000
    assert older.known[*cells[np.isin(origins, repeats)].T].all()
    forwards = {tuple(pair) for pair in align_pairs(older, newer)[0]}
    assert {tuple(pair) for pair in newer.pairs[repeats]} <= forwards
