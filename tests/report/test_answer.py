from mdbench.report.outline import outline
from tests.report.made_up import cell, every_mark, results_of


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
