from mdbench.report.methods import methods_text
from mdbench.report.outline import outline
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from tests.report.made_up import METRICS, cell, every_mark, results_of


def said(results, card=0):
    return " ".join(outline(results, {}).answers[card].sentences)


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
    assert f"good is {lead:.4f} above paper-count, which is not significant" in said(results)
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
        assert board.headings == ["model", "auc", label, "ap", "ap-all", "disease-auc"]
        assert board.rows[0][2].value == figure
        assert f"By {label}, good scores {figure:.4f}, significantly above 0.5" in said(results)
        assert said(results).count(f"{figure:.4f}") == 1
        assert "0.5 is popularity alone" in said(results)
    for table in (unlisted.table, unlisted.splits, unlisted.tests):
        assert set(table["metric"]) == set(METRICS)


def test_another_metric_may_have_the_label_matched_auc():
    results = results_of([cell("good", 2)], {"matched-auc": METRICS["ap"]})
    theirs, ours = outline(results, {}).tables["leaderboard"][0].rows[0][1:]
    assert (theirs.value, ours.value) == (results.table["mean"][0], results.matched["mean"][0])
    assert theirs.value != ours.value


def test_only_a_comparison_that_cuts_through_papers_says_how_many():
    cells = [cell("good", 2), cell("good", 2, protocol="by-paper")]
    results = results_of(cells, common_papers={"data": {"kfold": 0.802}})
    assert "80.2% have a paper in common with training" in said(results)
    assert "by-paper tests without that" in said(results)
    assert "in common" not in said(results, card=1)
