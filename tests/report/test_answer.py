import re

import pytest

from mdbench.report.answer import forest
from mdbench.report.comparison import comparisons
from mdbench.report.methods.citations import methods_text
from mdbench.report.outline import outline
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.report.made_up import METRICS, cell, every_mark, of_an_author, results_of

OVERVIEW = "Which methods beat counting?"


def said(results, card=0):
    return " ".join(outline(results).answers[card].sentences)


def noted(results):
    return " ".join(outline(results).notes)


def mean(results, model, similarity="leak-free"):
    rows = results.table.query("model == @model and similarity == @similarity and metric == 'auc'")
    return rows["mean"].iloc[0]


def test_a_clear_winner():
    results = results_of([cell("degree", 0.5, seed=1), cell("good", 3), cell("poor", 0.2, seed=2)])
    best, floor = mean(results, "good"), mean(results, "degree")
    text = said(results)
    assert f"Best by auc: good, {best:.4f}." in text
    assert f"Its lead over degree ({best - floor:+.4f}) is significant" in text
    assert "good is above counting" in text and "Methods that beat counting: 1 of 2." in text


def test_the_forest_holds_each_gap_to_the_strongest_floor_or_to_the_focus():
    skills = {"degree": 0.2, "paper-count": 1, "good": 3, "level": 1}
    plain = results_of([cell(model, skills[model], seed=n) for n, model in enumerate(skills)])
    for results, against, reference in (
        (plain, "paper-count", "paper-count"),
        (of_an_author(), "focus", "mine"),
    ):
        drawn = forest(comparisons(results)[0])
        tests = results.tests.query(
            f"against == '{against}' and metric == 'auc' and protocol == 'kfold' "
            "and similarity == 'leak-free'"
        )
        assert drawn.reference == reference and len(drawn.rows) == len(tests) + 1
        rows = {row.model: row for row in drawn.rows}
        for test in tests.itertuples():
            assert rows[test.model][2:] == (
                pytest.approx(test.difference),
                test.ci_low,
                test.ci_high,
                test.p_holm < 0.05,
            )


def test_a_gap_within_the_noise_is_not_called_above_counting():
    results = results_of([cell("a", 1.05), cell("degree", 1)])
    results.tests["p_holm"] = 0.3
    assert "is not shown to be above counting" in said(results)
    assert "is above" not in said(results)


def test_a_win_by_the_first_metric_does_not_hide_a_loss_by_another():
    results = results_of([cell("a", 3), cell("degree", 1, seed=1)])
    tests = results.tests
    by_ap = tests["metric"] == "ap"
    tests.loc[by_ap, "difference"] *= -1
    assert "a is above counting" in said(results)
    assert "By ap it is significantly below a floor." in said(results)


def test_a_lead_within_the_noise_is_not_significant():
    results = results_of([cell("a", 1.5), cell("b", 1.5, seed=1), cell("degree", 0, seed=2)])
    lead = outline(results).answers[0].sentences[1]
    assert "is not significant" in lead


def test_degree_may_win():
    results = results_of([cell("degree", 2), cell("poor", 0.2, seed=1)])
    assert "Best by auc: degree" in said(results)
    assert "No method beats counting" in said(results)


def test_a_tie_names_both_and_claims_no_lead():
    text = said(results_of([cell("twin", 1), cell("degree", 1)]))
    assert "Best by auc: twin and degree" in text
    assert "none has a lead" in text
    assert "No method beats counting" in text


def test_a_grid_point_never_wins():
    results = every_mark()
    assert mean(results, "mf[rank=10, l1=1]") > mean(results, "strong")
    report = outline(results)
    assert not any("mf" in sentence for card in report.answers for sentence in card.sentences)
    assert not any(entry.best for row in report.tables["grids"][0].rows for entry in row)
    assert "mf" not in str([table.rows for table in report.tables["leaderboard"]])


def test_leaks_come_last_and_are_measured_against_the_like_recipe():
    results = results_of(
        [
            cell("good", 2.5, similarity="published", honest_recipe="like"),
            cell("good", 1, similarity="like"),
            cell("good", 2),
        ]
    )
    before, after = mean(results, "good", "like"), mean(results, "good", "published")
    leak = results.leaks.iloc[0]
    report = outline(results)
    [[_, honest, leaking, gain, *_]] = report.tables["leaks"][0].rows
    assert (honest.value, leaking.value) == (before, after)
    assert (gain.value, gain.interval) == (
        pytest.approx(after - before),
        (leak.ci_low, leak.ci_high),
    )
    assert [block.is_folded for block in report.answers] == [False, False, True]


def test_what_leaks_add_has_a_row_a_method_sorted_by_gain():
    [table] = outline(every_mark()).tables["leaks"]
    assert [row[0].text for row in table.rows] == ["weak", "strong"]
    assert table.rows[0][3].value > table.rows[1][3].value


def test_an_unlike_recipe_says_nothing_of_what_leaks_add():
    results = results_of([cell("good", 2, similarity="published"), cell("good", 1)])
    assert "What leaks add" not in outline(results).sections


def test_a_leaking_recipe_that_was_only_added_has_no_answer():
    added = cell("good", 3, similarity="all", leaks=True, honest_recipe="leak-free", listed=False)
    report = outline(results_of([cell("good", 1), added]))
    assert len(report.answers) == 1 and "LEAKS" in report.tables["leaks"][0].title


def test_the_best_is_set_against_each_floor_that_ran():
    skills = {"degree": 0, "paper-count": 1.45, "good": 1.5}
    cells = [cell(name, skills[name], protocol="by-paper", seed=n) for n, name in enumerate(skills)]
    results = results_of([*cells, cell("degree", 0), cell("good", 2)])
    tests = results.tests.query("against == 'paper-count' and metric == 'auc'")
    assert list(tests["model"]) == ["degree", "good"] and set(tests["protocol"]) == {"by-paper"}
    lead = mean(results, "good") - mean(results, "paper-count")
    assert f"the floor paper-count ({lead:+.4f}) is not significant" in said(results)
    assert "Methods that beat counting: 0 of 1." in said(results)
    assert "paper-count" not in said(results, card=1)
    paragraph = methods_text(outline(results).methods)
    assert "by the disease's, ran under by-paper and kfold." in paragraph
    assert "papers by the disease's, ran under by-paper." in paragraph


def test_paper_count_may_win():
    text = said(results_of([cell("degree", 0), cell("paper-count", 2), cell("poor", 1)]))
    assert "No method beats counting: paper-count is a floor." in text


def test_matched_auc_stands_beside_the_headline_once_whether_listed_or_not():
    cells = [cell("degree", 0), cell("good", 2, seed=1)]
    unlisted, listed = results_of(cells), results_of(cells, METRICS | {"fair": MatchedAuc()})
    figure = listed.table.query("model == 'good' and metric == 'fair'")["mean"].item()
    for results, label in ((unlisted, "Matched AUC"), (listed, "fair")):
        board = outline(results).tables["leaderboard"][0]
        assert board.headings == [
            "model",
            "auc",
            label,
            "ap",
            "ap-all",
            "disease-auc",
            "seconds per fit",
        ]
        assert board.rows[0][2].value == figure
        assert noted(results).count("0.5 is popularity alone") == 1
    for table in (unlisted.table, unlisted.splits, unlisted.tests):
        assert set(table["metric"]) == set(METRICS)


def test_another_metric_may_have_the_label_matched_auc():
    results = results_of([cell("good", 2)], {"matched-auc": METRICS["ap"]})
    theirs, ours = outline(results).tables["leaderboard"][0].rows[0][1:3]
    assert (theirs.value, ours.value) == (results.table["mean"][0], results.matched["mean"][0])
    assert theirs.value != ours.value


def test_only_a_comparison_that_cuts_through_papers_says_how_many():
    cells = [cell("good", 2), cell("good", 2, protocol="by-paper")]
    results = results_of(cells[:1], common_papers={"data": {"kfold": 0.802}})
    assert "80.2% have a paper in common with training" in noted(results)
    results = results_of(cells, common_papers={"data": {"kfold": 0.802}})
    assert "rules out. (In data · kfold · leak-free.)" in noted(results)


def test_notes_that_differ_only_in_a_count_stand_once():
    cells = [cell("a", 1, "one", twins=1234), cell("a", 1, "two", twins=5)]
    [note] = (note for note in outline(results_of(cells)).notes if "another name" in note)
    assert note.startswith("Summed over splits, some held-out pairs")
    assert re.search(r"\(1,234 in one · .*; 5 in two · .*\)", note)


def test_a_gap_has_one_p_value_although_the_floor_is_the_runner_up():
    results = results_of([cell("a", 1.3), cell("degree", 1, seed=3), cell("b", 0.9, seed=2)])
    pair = results.tests.query("metric == 'auc' and model != 'b'")
    assert pair["p_holm"].round(3).nunique() == 2
    report = outline(results)
    about_auc = " ".join(report.answers[0].sentences[:3])
    quoted = pair.query("against == 'degree'")["p_holm"].item()
    assert set(re.findall(r"p [=<] (\d\.\d+)", about_auc)) == {f"{quoted:.3f}"}
    rows = [row for row in report.tables["tests"][0].rows if row[1].text == "auc"]
    shown = [row[-1].text for row in rows if row[0].text != "b"]
    assert sorted(shown) == [f"{quoted:.3f}", "see the other row"]


def test_each_floor_and_mark_is_explained_once():
    notes = outline(every_mark()).notes
    for word in ("degree", "LEAKS", "development data", "grid point", "Matched AUC"):
        assert sum(note.startswith(f"{word}: ") for note in notes) == 1
    assert len(set(notes)) == len(notes)


def test_the_answer_is_about_the_focus_and_says_so_when_it_loses():
    won, lost = said(of_an_author()), said(of_an_author(), card=1)
    assert won.startswith("Best by auc: mine, ")
    assert lost.startswith("mine is 5th of 7") and "Best by auc: rival" in lost
    assert re.search(r"The lead of rival over mine \S+ is significant", lost)
    assert "mine is not above counting: its gap to the floor paper-count (-" in lost


def test_a_focus_behind_two_floors_or_with_no_figure_is_not_spared():
    cells = [cell("mine", 0.2), cell("degree", 2), cell("paper-count", 2)]
    text = said(results_of(cells, focus="mine", variants=[]))
    assert "Best by auc: degree and paper-count" in text and "mine is not above counting" in text
    cells[0] = cell("mine", 0, status="failed", reason="it broke")
    text = said(results_of(cells, focus="mine", variants=[]))
    assert text.startswith("mine is not ranked (failed)")


def test_signs_and_the_ablation_follow_the_tests_against_the_focus():
    results = of_an_author()
    tables, seen = outline(results).tables, set()
    for board in tables["leaderboard"][::2]:
        protocol = board.scope["protocol"]
        tests = results.tests.query("against == 'focus' and metric == 'auc'")
        tests = tests[(tests["protocol"] == protocol) & (tests["p_holm"] < 0.05)]
        expected = {t.model: "↑" if t.difference > 0 else "↓" for t in tests.itertuples()}
        assert {row[0].text: row[1].sign.symbol for row in board.rows if row[1].sign} == expected
        seen.update(expected.values())
    assert seen == {"↑", "↓"}
    own, variant = tables["ablation"][0].rows
    test = results.tests.query("against == 'focus' and model == 'mine-small'").iloc[0]
    assert (own[0].text, variant[-1].text) == ("mine", "width = 8")
    assert (variant[2].value, *variant[2].interval, variant[3].value) == tuple(
        test[["difference", "ci_low", "ci_high", "p_holm"]]
    )


def test_the_overview_credits_neither_leaks_nor_columns_that_were_not_run():
    [overview] = outline(of_an_author()).sections[OVERVIEW]
    [table] = overview.tables
    assert table.headings[2:] == [
        "kfold · leak-free",
        "by-paper · leak-free",
        "kfold · published (LEAKS)",
    ]
    rows = {
        row[0].text: [row[1].text, *(d.sign.symbol if d.sign else d.text for d in row[2:])]
        for row in table.rows
    }
    assert next(iter(rows)) == "rival" and rows["rival"] == ["2 of 2", "✓", "✓", "not run"]
    assert rows["mine"] == ["1 of 2", "✓", "✗", "not run"]
    assert rows["partial"] == ["1 of 1", "✓", "skipped", "not run"]
    assert (rows["cheat"][0], rows["cheat"][-1]) == ("0 of 1", "✓")
    assert overview.sentences == ["Beating counting by auc in every leak-free comparison: rival."]


def test_no_win_anywhere_is_not_worded_as_no_win_everywhere():
    cells = [cell(m, s, protocol=p) for p in "ab" for m, s in (("poor", 0), ("degree", 2))]
    [overview] = outline(results_of(cells)).sections[OVERVIEW]
    assert overview.sentences == ["No method beats counting by auc in any leak-free comparison."]


def test_a_floor_that_failed_has_not_been_beaten():
    cells = [cell(m, s, protocol=p) for p in ("a", "b") for m, s in (("good", 3), ("degree", 0))]
    cells.append(cell("paper-count", 0, protocol="b", status="failed"))
    cells.append(cell("paper-count", 0, protocol="a"))
    assert outline(results_of(cells)).tables["overview"][0].rows[0][1].text == "1 of 2"


def test_datasets_are_summed_up_by_mean_ranks():
    skills = {"good": 2, "degree": 1, "poor": 0}
    cells = [cell(model, skill, data) for data in "vwxyz" for model, skill in skills.items()]
    [table] = outline(results_of(cells, {"auc": METRICS["auc"]})).tables["ranks"]
    assert [(row[0].text, row[1].value) for row in table.rows] == [
        ("good", 1),
        ("degree", 2),
        ("poor", 3),
    ]


def test_a_suite_that_is_only_a_grid_opens_with_it():
    cells = [cell(f"m[k={k}]", k, grid="m", point={"k": k}) for k in (0.5, 2, 3)]
    results = results_of([*cells, cell("degree", 1)])
    report = outline(results)
    assert len(report.answers) == 1 and next(iter(report.sections)) == "Grids"
    assert said(results).startswith("Over the grid's 3 points, auc runs from")
    assert "2 of them are above the floor degree" in said(results) and "Only" not in said(results)


def test_the_spread_between_seeds_stands_apart_from_that_between_splits():
    results = of_an_author()
    [table] = outline(results).tables["seeds"]
    values = results.seeds.query("metric == 'auc'").pivot(
        index="split", columns="seed", values="value"
    )
    [[_, seeds, of_splits, of_seeds, *_]] = table.rows
    assert seeds.value == 2
    assert of_splits.text == f"{values.mean(axis=1).std():.4f}"
    assert of_seeds.text == f"{values.var(axis=1).mean() ** 0.5:.4f}"
