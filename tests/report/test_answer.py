import re
from itertools import chain

from mdbench.report.methods.citations import methods_text
from mdbench.report.outline import outline
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.report.made_up import METRICS, cell, every_mark, of_an_author, results_of


def said(results, card=0):
    block = outline(results, {}).answers[card]
    return " ".join([*block.sentences, *block.terms.values()])


def mean(results, model, similarity="leak-free"):
    rows = results.table.query("model == @model and similarity == @similarity and metric == 'auc'")
    return rows["mean"].iloc[0]


def test_a_clear_winner():
    results = results_of([cell("degree", 0.5, seed=1), cell("good", 3), cell("poor", 0.2, seed=2)])
    best, floor = mean(results, "good"), mean(results, "degree")
    text = said(results)
    assert f"Best by auc: good, {best:.4f}." in text
    assert f"lead of {best - floor:.4f} over degree is significant" in text
    assert "significantly above degree: 1 of 2" in text


def test_a_lead_within_the_noise_is_not_significant():
    results = results_of([cell("a", 1.5), cell("b", 1.5, seed=1), cell("degree", 0, seed=2)])
    lead = outline(results, {}).answers[0].sentences[1]
    assert "is not significant" in lead


def test_degree_may_win():
    results = results_of([cell("degree", 2), cell("poor", 0.2, seed=1)])
    assert "Best by auc: degree" in said(results)
    assert "No method beats degree" in said(results)


def test_a_tie_names_both_and_claims_no_lead():
    text = said(results_of([cell("twin", 1), cell("degree", 1)]))
    assert "Best by auc: twin and degree" in text
    assert "none has a lead" in text
    assert "No method beats degree" in text


def test_a_grid_point_never_wins():
    results = every_mark()
    assert mean(results, "mf[rank=10, l1=1]") > mean(results, "strong")
    report = outline(results, {})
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
    gain = f"{after - before:+.4f} [{leak.ci_low:.4f}, {leak.ci_high:.4f}]"
    assert f"{gain} for good ({before:.4f} to {after:.4f})." in said(results, card=-1)


def test_an_unlike_recipe_says_nothing_of_what_leaks_add():
    results = results_of([cell("good", 2, similarity="published"), cell("good", 1)])
    assert "These figures leak. What leaks add under this recipe was not measured." in said(
        results, card=-1
    )
    assert "What leaks add" not in outline(results, {}).sections


def test_a_leaking_recipe_that_has_no_card_is_told_of_by_its_honest_one():
    added = cell("good", 3, similarity="all", leaks=True, honest_recipe="leak-free", listed=False)
    results = results_of([cell("good", 1), added])
    report, leak = outline(results, {}), results.leaks.iloc[0]
    assert len(report.answers) == 1 and "LEAKS" in report.tables["leaks"][0].title
    assert f"built from all pairs: {leak.difference:+.4f} [" in said(results)


def test_the_best_is_set_against_each_floor_that_ran():
    skills = {"degree": 0, "paper-count": 1.45, "good": 1.5}
    cells = [cell(name, skills[name], protocol="by-paper", seed=n) for n, name in enumerate(skills)]
    results = results_of([*cells, cell("degree", 0), cell("good", 2)])
    tests = results.tests.query("against == 'paper-count' and metric == 'auc'")
    assert list(tests["model"]) == ["degree", "good"] and set(tests["protocol"]) == {"by-paper"}
    lead = mean(results, "good") - mean(results, "paper-count")
    assert f"lead of {lead:.4f} over paper-count is not significant" in said(results)
    assert "above degree, which is significant" in said(results)
    assert "significantly above degree: 1 of 1" in said(results)
    assert "paper-count" not in said(results, card=1)
    paragraph = methods_text(outline(results, {}).methods)
    assert "pairs, ran under by-paper and kfold." in paragraph
    assert "papers, ran under by-paper." in paragraph


def test_paper_count_may_win():
    text = said(results_of([cell("degree", 0), cell("paper-count", 2), cell("poor", 1)]))
    assert "The best is a floor. No method beats paper-count" in text


def test_matched_auc_stands_beside_the_headline_once_whether_listed_or_not():
    cells = [cell("degree", 0), cell("good", 2, seed=1)]
    unlisted, listed = results_of(cells), results_of(cells, METRICS | {"fair": MatchedAuc()})
    figure = listed.table.query("model == 'good' and metric == 'fair'")["mean"].item()
    for results, label in ((unlisted, "matched-auc"), (listed, "fair")):
        board = outline(results, {}).tables["leaderboard"][0]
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
        assert f"By {label}, good scores {figure:.4f}, significantly above 0.5" in said(results)
        assert said(results).count(f"{figure:.4f}") == 1
        assert "0.5 is popularity alone" in said(results)
    for table in (unlisted.table, unlisted.splits, unlisted.tests):
        assert set(table["metric"]) == set(METRICS)


def test_another_metric_may_have_the_label_matched_auc():
    results = results_of([cell("good", 2)], {"matched-auc": METRICS["ap"]})
    theirs, ours = outline(results, {}).tables["leaderboard"][0].rows[0][1:3]
    assert (theirs.value, ours.value) == (results.table["mean"][0], results.matched["mean"][0])
    assert theirs.value != ours.value


def test_only_a_comparison_that_cuts_through_papers_says_how_many():
    cells = [cell("good", 2), cell("good", 2, protocol="by-paper")]
    results = results_of(cells[:1], common_papers={"data": {"kfold": 0.802}})
    assert "80.2% have a paper in common with training" in said(results)
    assert "by-paper tests without that" in said(results)
    results = results_of(cells, common_papers={"data": {"kfold": 0.802}})
    assert "in common" not in said(results, card=1)


def test_a_gap_has_one_p_value_although_the_floor_is_the_runner_up():
    results = results_of([cell("a", 1.3), cell("degree", 1, seed=3), cell("b", 0.9, seed=2)])
    pair = results.tests.query("metric == 'auc' and model != 'b'")
    assert pair["p_holm"].round(3).nunique() == 2
    report = outline(results, {})
    about_auc = " ".join(report.answers[0].sentences[:3])
    quoted = pair.query("against == 'degree'")["p_holm"].item()
    assert re.findall(r"p [=<] ([\d.]+)", about_auc) == [f"{quoted:.3f}"]
    rows = [row for row in report.tables["tests"][0].rows if row[1].text == "auc"]
    shown = [row[-1].text for row in rows if row[0].text != "b"]
    assert sorted(shown) == [f"{quoted:.3f}", "see the other row"]


def test_each_word_is_explained_once_where_it_first_stands():
    report = outline(every_mark(), {})
    blocks = [report.overview, *report.answers, *chain(*report.sections.values())]
    for word in ("degree", "cold pairs", "LEAKS", "development data", "grid point", "matched-auc"):
        [explained] = (index for index, block in enumerate(blocks) if word in block.terms)
        for block in blocks[:explained]:
            assert word not in " ".join([*block.sentences, *(t.markdown() for t in block.tables)])


def test_the_answer_is_about_the_focus_and_says_so_when_it_loses():
    results = of_an_author()
    won, lost = (" ".join(card.sentences) for card in outline(results, {}).answers[:2])
    assert won.startswith("mine is best by auc, at ")
    assert lost.startswith("mine is not the best: it is 5th of 7 by auc")
    assert "The best is rival" in lost and "It is significantly behind rival" in lost
    assert "below paper-count" in lost and "significantly behind rival (" in lost
    assert "Significantly worse: mine-small" in won
    assert "No significant difference: mine-small" in lost


def test_a_focus_behind_two_floors_or_with_no_figure_is_not_spared():
    cells = [cell("mine", 0.2), cell("degree", 2), cell("paper-count", 2)]
    text = said(results_of(cells, focus="mine", variants=[]))
    assert "The best is degree" in text and "below paper-count, which is significant" in text
    cells[0] = cell("mine", 0, status="failed", reason="it broke")
    assert said(results_of(cells, focus="mine", variants=[])).startswith(
        "mine has no auc here (failed)"
    )


def test_signs_and_the_ablation_follow_the_tests_against_the_focus():
    results = of_an_author()
    tables, seen = outline(results, {}).tables, set()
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
    assert (own[0].text, variant[4].text) == ("mine", "width = 8")
    assert (variant[2].value, *variant[2].interval, variant[3].value) == tuple(
        test[["difference", "ci_low", "ci_high", "p_holm"]]
    )


def test_the_overview_credits_neither_leaks_nor_columns_that_were_not_run():
    overview = outline(of_an_author(), {}).overview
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
    text = " ".join(overview.sentences)
    assert text.startswith("mine beats counting by auc in 1 of the 2 leak-free comparisons.")
    assert "in both leak-free comparisons: rival." in text
    assert "not run everywhere: partial." in text


def test_a_floor_that_failed_has_not_been_beaten():
    cells = [cell(m, s, protocol=p) for p in ("a", "b") for m, s in (("good", 3), ("degree", 0))]
    cells.append(cell("paper-count", 0, protocol="b", status="failed"))
    cells.append(cell("paper-count", 0, protocol="a"))
    assert outline(results_of(cells), {}).overview.tables[0].rows[0][1].text == "1 of 2"


def test_the_result_across_datasets_is_part_of_the_answer():
    skills = {"good": 2, "degree": 1, "poor": 0}
    cells = [cell(model, skill, data) for data in "vwxyz" for model, skill in skills.items()]
    text = said(results_of(cells, {"auc": METRICS["auc"]}))
    assert text.startswith("Best mean rank by auc on 5 datasets: good, 1.00 of 3.")
    assert "significantly ahead of poor (" in text and "degree is 2nd of 3" in text


def test_a_suite_that_is_only_a_grid_opens_with_it():
    cells = [cell(f"m[k={k}]", k, grid="m", point={"k": k}) for k in (0.5, 2, 3)]
    results = results_of([*cells, cell("degree", 1)])
    report = outline(results, {})
    assert len(report.answers) == 1 and next(iter(report.sections)) == "Grids"
    assert said(results).startswith("Over the grid's 3 points, auc runs from")
    assert "Points above it, untested: 2 of 3" in said(results) and "Only" not in said(results)


def test_the_spread_between_seeds_stands_apart_from_that_between_splits():
    results = of_an_author()
    [table] = outline(results, {}).tables["seeds"]
    values = results.seeds.query("metric == 'auc'").pivot(
        index="split", columns="seed", values="value"
    )
    [[_, seeds, of_splits, of_seeds, *_]] = table.rows
    assert seeds.value == 2
    assert of_splits.text == f"{values.mean(axis=1).std():.4f}"
    assert of_seeds.text == f"{values.var(axis=1).mean() ** 0.5:.4f}"
