"""`keep`, `noise` and a protocol's `grid`."""

import numpy as np
import pytest

import mdbench
from mdbench.core.twins import with_twins
from mdbench.runner.packed_splits import splits_of
from mdbench.runner.plan import make_plan
from mdbench.runner.views import Views
from mdbench.suite.read import read_suite
from tests.protocols.test_official import with_own_split
from tests.protocols.toys import Twinned, cells, toy

DATA = mdbench.load(Twinned())
GRID = {"keep": [1, 0.6, 0.3], "noise": [0, 0.2, 0.5]}
PROTOCOLS = [
    {"name": "kfold"},
    {"name": "kfold", "negatives": "1:1"},
    {"name": "by-paper"},
    {"name": "temporal"},
    {"name": "new-disease"},
    {"name": "new-both"},
]


def protocols(entry):
    return read_suite({"datasets": ["simulated"], "models": [], "protocols": [entry]}).protocols


def splits(entry, data=DATA):
    (protocol,) = protocols(entry).values()
    return splits_of(protocol, data, 0)


@pytest.mark.parametrize("entry", PROTOCOLS, ids=str)
def test_along_a_curve_only_the_training_pairs_change(entry):
    curve = [splits_of(each, DATA, 0) for each in protocols(entry | {"grid": GRID}).values()]
    groups = DATA.mirna_groups, DATA.disease_groups
    for whole, *points in zip(splits(entry), *curve, strict=True):
        for point in points:
            train = mdbench.mask_of(point.train, DATA.shape)
            false, kept = train & ~DATA.known, train & DATA.known
            assert cells(point.test) == cells(whole.test)
            assert (point.candidates == points[0].candidates).all()
            assert not (point.candidates & ~whole.candidates).any()
            assert not (with_twins(false, *groups) & (point.candidates | DATA.known)).any()
            assert cells(np.argwhere(kept)) <= cells(whole.train)
            assert not (false & ~np.outer(kept.any(axis=1), kept.any(axis=0))).any()
        if "negatives" in entry:
            assert (points[0].candidates == whole.candidates).all()


@pytest.mark.parametrize("keep", GRID["keep"])
@pytest.mark.parametrize("noise", GRID["noise"])
def test_the_shares_are_those_that_were_asked_for(keep, noise):
    damage = {"keep": keep, "noise": noise}
    for whole, split in zip(splits("kfold"), splits({"name": "kfold", **damage}), strict=True):
        kept = len(cells(split.train) & cells(whole.train))
        assert kept == round(keep * len(whole.train))
        assert len(split.train) - kept == round(noise * kept)


@pytest.mark.parametrize("name", ["by-paper", "temporal"])
def test_keep_drops_whole_papers_and_less_is_part_of_more(name):
    shares = [splits({"name": name, "keep": keep}) for keep in (1, 0.6, 0.3)]
    for whole, most, some in zip(*shares, strict=True):
        assert len(some.papers.training) == round(0.3 * len(whole.papers.training))
        assert set(some.papers.training) < set(most.papers.training) < set(whole.papers.training)
        reports = DATA.reports[np.isin(DATA.reports[:, 0], some.papers.training)]
        assert cells(some.train) == cells(reports[:, 1:])


def first_view(entry):
    plan = make_plan(read_suite({"datasets": [toy()], "models": [], "protocols": [entry]}))
    task = plan.cells[0].all_tasks[0]
    views = Views.of(plan.datasets[task.setup.dataset], [task.setup])
    return views.view(task.setup, task.split), views.order_for(task.setup)


def test_a_dropped_pair_looks_like_any_unknown_pair():
    view, _ = first_view({"name": "kfold", "keep": 0.5})
    assert (view.queries == ~view.known).all() and (view.negatives == ~view.known).all()


def test_each_false_pair_has_a_paper_of_its_own_among_the_real_ones():
    (clean, _), (view, order) = (first_view({"name": "temporal", "noise": n}) for n in (0, 0.5))
    paper, *pair = view.reports.T
    is_false = ~order.array(toy().known)[*pair]
    assert cells(view.reports[:, 1:]) == cells(view.pairs)
    assert is_false.sum() == round(0.5 * len(clean.pairs))
    assert (np.bincount(paper)[paper[is_false]] == 1).all() and (np.diff(paper) >= 0).all()
    assert np.array_equal(view.reports[~is_false, 1:], clean.reports[:, 1:])
    assert 0.4 < paper[is_false].mean() / paper.max() < 0.6


def test_a_datasets_own_split_keeps_its_negatives_and_what_is_left_of_its_validation():
    data = with_own_split()
    (whole,), (split,) = (
        splits({"name": "official", **d}, data) for d in ({}, {"keep": 0.5, "noise": 0.2})
    )
    assert (split.candidates == whole.candidates).all() and cells(split.test) == cells(whole.test)
    assert cells(split.validation.test) == cells(whole.validation.test) & cells(split.train)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "loocv", "keep": 0.5}, "fits once a split"),
        ({"name": "kfold", "keep": 0}, "'keep' of a protocol is 0"),
        ({"name": "kfold", "noise": "10%"}, "'noise' of a protocol is '10%'"),
        ({"name": "kfold", "grid": {"kep": [1]}}, "has no 'kep'"),
        (
            {"name": "kfold", "keep": 0.5, "grid": {"keep": [1]}},
            "both by the entry and by its grid",
        ),
    ],
)
def test_bad_entries_are_refused(entry, message):
    with pytest.raises(mdbench.InputError, match=message):
        mdbench.dry_run({"datasets": [toy()], "models": [], "protocols": [entry]})


def test_a_protocols_own_parameter_comes_first():
    class Own(mdbench.Protocol):
        name = "own"
        noise: str = ""

        def splits(self, data, seed):
            return []

    ((label, built),) = protocols({"name": Own(), "noise": "loud"}).items()
    assert (label, built.noise, built.training_damage.noise) == ("own", "loud", 0)


def test_the_report_has_a_curve_for_each_method(tmp_path):
    entry = {"name": "by-paper", "folds": 2, "grid": {"keep": [1, 0.3], "noise": [0, 0.5]}}
    suite = {"datasets": [toy()], "models": ["ncpmda"], "protocols": [entry], "metrics": ["auc"]}
    results = mdbench.run(suite, out=tmp_path, jobs=1)
    means = results.table.set_index(["model", "protocol"])["mean"]
    ends = [means["ncpmda", f"by-paper[keep={keep}, noise=0.5]"] for keep in (1, 0.3)]
    page = (tmp_path / "report.md").read_text()
    section = page.split("by-paper at noise = 0.5")[1]
    assert all(f"{mean:.4f}" in section.split("###")[0] for mean in ends) and ends[0] > ends[1]
    assert "30% of the training papers were kept" in page and "50 false ones" in page
    curves = list(tmp_path.glob("paper/figures/*_keep.svg"))
    assert len(curves) == 2
