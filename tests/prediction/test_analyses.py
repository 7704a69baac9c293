import io
import math
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mdbench
from mdbench import InputError
from mdbench.api.run_files import analysis_files
from mdbench.drawing import render_page
from mdbench_plugins.analyses.candidate_network import Network
from mdbench_plugins.analyses.case_study import CaseStudy
from mdbench_plugins.analyses.enrichment import Enrichment, over_representation
from mdbench_plugins.analyses.followup.cohorts import tcga_breast
from mdbench_plugins.analyses.followup.kaplan_meier import (
    Group,
    hazard_ratio,
    log_rank,
    median_split,
)
from mdbench_plugins.analyses.followup.significance import false_discovery_rates
from mdbench_plugins.analyses.survival import Survival
from mdbench_plugins.analyses.tsne import Tsne, category_agreement
from tests.prediction.tiny import HOSTILE, Backwards, Tiny, write_pairs

patients = st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=12)


def group(rows):
    return Group(np.array([row[0] for row in rows], float), np.array([row[1] for row in rows]))


def table_of(files, name):
    return pd.read_csv(io.BytesIO(files[name]))


def test_kaplan_meier_as_worked_on_paper():
    times, surviving = group([(1, True), (2, False), (3, True), (3, True), (5, False)]).curve()
    assert times.tolist() == [0, 1, 2, 3, 5]
    assert surviving == pytest.approx([1, 4 / 5, 4 / 5, 4 / 15, 4 / 15])


@given(patients, patients)
def test_log_rank_is_the_textbook_sum(high, low):
    excess = variance = 0.0
    for time in {time for time, event in high + low if event}:
        at_risk, of_high = (sum(t >= time for t, _ in rows) for rows in (high + low, high))
        deaths, share = (high + low).count((time, True)), of_high / at_risk
        excess += high.count((time, True)) - deaths * share
        variance += deaths * share * (1 - share) * (at_risk - deaths) / max(at_risk - 1, 1)
    z, p = log_rank(group(high), group(low))
    if variance:
        assert z == pytest.approx(excess / math.sqrt(variance), abs=1e-9)
        assert p == pytest.approx(math.erfc(abs(z) / math.sqrt(2)))
    else:
        assert math.isnan(p)


def test_median_split_leaves_out_the_unmeasured_and_keeps_ties_low():
    high, low = median_split(np.array([0, 0, np.nan, 0, 7]), group([(t, True) for t in range(5)]))
    assert (high.times.tolist(), low.times.tolist()) == ([4], [0, 1, 3])


def test_false_discovery_rates_count_only_the_tests_made():
    rates = false_discovery_rates(np.array([0.04, np.nan, 0.01, 0.03]))
    assert rates == pytest.approx([0.04, np.nan, 0.03, 0.04], nan_ok=True)


@pytest.fixture
def cohort(tmp_path):
    """Forty patients, of whom those with much miR-21 die first. R has rewritten their names."""
    columns = {"miR-21": np.arange(40), "miR-1": np.arange(40) % 3, "miR-9": np.zeros(40)}
    expression = pd.DataFrame(columns, [f"P.{index}" for index in range(40)]).rename_axis("id")
    expression.to_csv(tmp_path / "by-patient.csv")
    expression.T.rename_axis("mirna").to_csv(tmp_path / "by-mirna.csv")
    rows = [f"P-{index},{50 - index},dead" for index in range(1, 40)]
    (tmp_path / "clinical.csv").write_text("\n".join(["patient,months,event", "P-0,NA,", *rows]))
    return {"clinical": tmp_path / "clinical.csv", "time": "months"}


@pytest.mark.parametrize("layout", ["by-patient.csv", "by-mirna.csv"])
def test_survival_on_a_users_cohort(cohort, tmp_path, layout):
    mirnas = ("hsa-mir-1", "hsa-mir-21", "hsa-mir-9", "hsa-mir-7")
    files = Survival(mirnas=mirnas, expression=tmp_path / layout, curves=1, **cohort).run(0)
    table = table_of(files, "survival.csv").set_index("mirna")
    strong = table.loc["hsa-mir-21"]
    assert (strong["high"], strong["low"], strong["fares worse"]) == (19, 20, "high")
    assert strong["q"] == pytest.approx(2 * strong["p"]) and strong["p"] < 1e-6
    assert table.loc["hsa-mir-7", "note"] == "not measured"
    assert "cannot be split" in table.loc["hsa-mir-9", "note"]
    assert b"39 patients with 39 events; 1 more" in files["index.html"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("P-1,5,2", "line 2: the event is '2'"),
        ("P-1,-5,1", "line 2: the time is '-5'"),
        ("P-1,5,1\nP-1,6,0", "line 3: patient 'P-1' is there twice"),
        ("Q-1,5,1", "names no patient"),
    ],
)
def test_a_bad_clinical_table_is_refused(cohort, tmp_path, rows, message):
    cohort["clinical"].write_text(f"patient,months,event\n{rows}\n")
    with pytest.raises(InputError, match=message):
        Survival(mirnas=("mir-21",), expression=tmp_path / "by-mirna.csv", **cohort).run(0)


@pytest.mark.real_data
def test_tcga_brca_has_its_known_size():
    found = tcga_breast(["hsa-mir-21"])
    assert found.expression["hsa-mir-21"].shape == (742,) and found.patients.events.sum() == 105


@given(*[st.sets(st.sampled_from("abcdefghij"), min_size=1)] * 2)
def test_enrichment_is_the_hypergeometric_tail(chosen, members):
    sets = {("gmt", "s"): members | {"outside"}}
    (row,) = over_representation(chosen, set("abcdefghij"), sets, 1).to_dict("records")
    size, count = len(members), len(chosen)
    ways = sum(
        math.comb(size, k) * math.comb(10 - size, count - k)
        for k in range(len(chosen & members), count + 1)
    )
    assert row["p"] == pytest.approx(ways / math.comb(10, count))


def test_enrichment_leaves_known_mirnas_out_of_the_background(tmp_path):
    gmt = tmp_path / "sets.gmt"
    gmt.write_text("late\t\tm0\tM4\tm5\tm99\nearly\tnone found\tm2\tm3\n")
    study = Enrichment(
        dataset=Tiny(), model=Backwards(), diseases=("Lung Neoplasms",), top=2, sets=(), gmt=gmt
    )
    (row,) = table_of(study.run(0), "enrichment.csv").to_dict("records")
    assert (row["set"], row["size"], row["mirnas"]) == ("late", 2, "m4 m5")
    assert (row["p"], row["q"]) == pytest.approx((1 / 6, 1 / 3))
    gmt.write_text("late\t\tm4\nno tabs here\n")
    with pytest.raises(InputError, match=r"sets\.gmt, line 2"):
        study.run(0)


def test_the_network_counts_shared_candidates():
    files = Network(dataset=Tiny(), model=Backwards(), diseases=("Gout", "Flu"), top=2).run(0)
    edges = table_of(files, "network.csv")[["disease", "mirna", "diseases"]]
    assert edges.to_numpy().tolist() == [
        ["Gout", "m5", 2],
        ["Gout", "m3", 1],
        ["Flu", "m5", 2],
        ["Flu", "m4", 1],
    ]


def test_category_agreement_tells_structure_from_none():
    rng = np.random.default_rng(0)
    categories = np.repeat(["a", "b", "c"], 20)
    grouped = category_agreement(np.repeat(np.eye(3), 20, axis=0), categories, rng)
    assert (grouped["agreement"], grouped["p"]) == (1, 0.001)
    assert grouped["chance"] == pytest.approx(19 / 59, abs=0.01)
    assert category_agreement(rng.normal(size=(60, 4)), categories, rng)["p"] > 0.05


def test_a_suite_writes_its_analyses(tmp_path):
    shared = {"dataset": {"name": "simulated", "mirnas": 60, "diseases": 30}, "model": "imipmf"}
    analyses = [
        {"name": "tsne", "label": "../x", **shared},
        {"name": "enrichment", "diseases": ["Disease 1"], **shared},
    ]
    mdbench.run({"analyses": analyses}, out=tmp_path / "out")
    folder = tmp_path / "out/analyses"
    points = pd.read_csv(folder / mdbench.file_name("../x") / "tsne.csv")
    assert len(points) == 30 and points["category"].nunique() > 1
    assert {"family", "cluster"} <= set(pd.read_csv(folder / "enrichment/enrichment.csv")["kind"])
    for label in ("../x", "enrichment"):
        page = folder / mdbench.file_name(label) / "index.html"
        assert f"<title>{label}: " in page.read_text()
        links = re.findall(r'<a href="([^"#]+)', page.read_text())
        assert links[0] == "../../report.html" and any(link.endswith(".csv") for link in links)
        assert all((page.parent / link).is_file() for link in links)
    with pytest.raises(InputError, match="give `diseases`"):
        mdbench.dry_run({"analyses": [{"name": "network", **shared}]})


def test_a_plugins_page_gets_its_label_as_text_and_other_pages_are_left_alone():
    shared_look = render_page('{% extends "page.html" %}', "Mine")
    (page,) = analysis_files({"index.html": shared_look}, "<b>").values()
    assert b"<title>&lt;b&gt;: Mine" in page and b"<h1>&lt;b&gt;: Mine" in page
    assert analysis_files({"index.html": b"<title>x"}, "a") == {
        "analyses/a/index.html": b"<title>x"
    }


def test_tsne_asks_for_scores_of_a_model_without_factors():
    dataset = Tiny(diseases=tuple("ABCDEFG"))
    with pytest.raises(InputError, match="Set `vectors: scores`"):
        Tsne(dataset=dataset, model=Backwards(), vectors="factors").run(0)


def test_tsne_falls_back_on_scores_by_default():
    shared = {"dataset": Tiny(diseases=tuple("ABCDEFG")), "model": Backwards()}
    assert Tsne(**shared).run(0) == Tsne(vectors="scores", **shared).run(0)


@pytest.mark.parametrize(("inputs", "warned"), [(("semantic",), True), (("family",), False)])
def test_tsne_warns_of_a_model_that_reads_mesh_without_a_recipe(inputs, warned):
    class Reader(Backwards):
        needs = ()
        wants = inputs

    study = Tsne(dataset=Tiny(diseases=tuple("ABCDEFG")), model=Reader(), vectors="scores")
    assert (b"agreement is built in" in study.run(0)["index.html"]) == warned


def test_names_stay_text_in_every_analysis(tmp_path, cohort):
    from mdbench_plugins.datasets.file import File

    dataset = File(path=write_pairs(tmp_path / "pairs.csv", HOSTILE, HOSTILE))
    expression = pd.read_csv(tmp_path / "by-mirna.csv", index_col=0).iloc[[0] * len(HOSTILE)]
    expression.set_axis(HOSTILE).to_csv(tmp_path / "hostile.csv")
    shared = {"dataset": dataset, "model": Backwards(), "diseases": HOSTILE}
    for study in (
        CaseStudy(include_known=True, **shared),
        Network(**shared),
        Enrichment(top=2, min_size=1, **shared),
        Survival(expression=tmp_path / "hostile.csv", curves=7, **cohort, **shared),
        Tsne(vectors="scores", **shared),
    ):
        files = study.run(0)
        page = files["index.html"].decode()
        assert "<script>alert" not in page and "&lt;script&gt;alert" in page, study.name
        for name, content in files.items():
            assert "/" not in name
            if name.endswith(".csv"):
                cells = table_of(files, name).astype(str).to_numpy().ravel()
                assert not any(str(cell).startswith("=") for cell in cells)
            if name.endswith(".svg"):
                assert {"=1+1", "[b]$x$"} <= {
                    text.split(":")[0] for text in ElementTree.fromstring(content).itertext()
                }, study.name


@pytest.mark.parametrize("seed", range(12))
def test_a_hazard_ratio_is_that_of_statsmodels(seed):
    from statsmodels.duration.hazard_regression import PHReg

    rng = np.random.default_rng(seed)
    is_high, events = rng.random((2, 60)) < [[0.5], [0.7]]
    times = np.ceil(rng.exponential(np.where(is_high, 2, 4)) * 10 ** (seed % 3))  # Many are tied.
    fit = PHReg(times, is_high[:, None].astype(float), events, ties="efron").fit()
    ours = hazard_ratio(
        Group(times[is_high], events[is_high]), Group(times[~is_high], events[~is_high])
    )
    assert ours == pytest.approx(np.exp([*fit.params, *fit.conf_int()[0]]), rel=1e-6)


def test_there_is_no_hazard_ratio_where_one_group_has_no_event():
    assert np.isnan(
        hazard_ratio(group([(1, True), (3, True)]), group([(2, False), (4, False)]))
    ).all()
    assert np.isnan(hazard_ratio(group([(1, True)]), Group(np.empty(0), np.empty(0, bool)))).all()


def test_numbers_at_risk_count_those_who_leave_at_that_time():
    assert group([(1, True), (2, False), (3, True)]).at_risk(np.array([0, 2, 4])).tolist() == [
        3,
        2,
        0,
    ]


def test_survival_refuses_another_disease_than_its_cohorts():
    with pytest.raises(ValueError, match="no patients with 'Lung Neoplasms'"):
        Survival(diseases=["breast cancer", "Lung Neoplasms"])


@pytest.mark.real_data
def test_two_arms_of_one_precursor_are_one_test_and_no_difference_has_no_loser():
    files = Survival(mirnas=["miR-21-5p", "miR-21-3p", "hsa-mir-148b"]).run(0)
    table = table_of(files, "survival.csv").set_index("mirna")
    assert sorted(table.index) == ["hsa-mir-148b", "hsa-mir-21"]
    assert table["q"]["hsa-mir-21"] > 0.05 and pd.isna(table["fares worse"]["hsa-mir-21"])
    assert (
        b"breast cancer" in files["index.html"]
        and b"does not tell arms apart" in files["index.html"]
    )


def test_enrichment_corrects_each_kind_by_itself():
    everyone = {f"m{number}" for number in range(100)}
    chosen = {f"m{number}" for number in range(20)}
    families = {("family", f"f{n}"): {f"m{n}", f"m{n + 1}", f"m{n + 50}"} for n in range(0, 40, 8)}
    diseases = {("disease", f"d{number}"): chosen for number in range(200)}
    alone, beside = (
        over_representation(chosen, everyone, each, 2) for each in (families, families | diseases)
    )
    assert beside["q"][:5].tolist() == alone["q"].tolist()
