"""The sentences that a report opens with."""

import math
from collections.abc import Iterator

from mdbench.report.comparison import Comparison
from mdbench.report.leaks import gains, honest_twin
from mdbench.report.marks import Row
from mdbench.report.table import p_text

LEVEL = 0.05
_NAMED_RIVALS = 4


def answer(
    comparison: Comparison, tests: list[Row], warm: list[Row], found: list[Comparison]
) -> list[str]:
    """Who is best, whether that is significant, whether it beats degree, and what leaks add."""
    headline, *others = comparison.metrics
    best, *rivals = comparison.ranked(headline)
    label = comparison.marks.label
    if not rivals:
        sentences = [f"Only {label(best.model)} has a figure: {headline} {best.mean:.4f}."]
    else:
        level = [row.model for row in (best, *rivals) if row.mean == best.mean]
        own = [test for test in tests if test.metric == headline]
        sentences = [
            f"Best by {headline}: {_listed(comparison, level)}, {best.mean:.4f}.",
            _lead(comparison, best, rivals[0], own),
            *_against_degree(best, own),
        ]
        if others:
            leaders = (_leader(comparison, metric, tests) for metric in others)
            sentences.append(f"Best by {'; by '.join(leaders)}.")
        sentences.extend(_without_cold_pairs(comparison, warm))
    if comparison.leaks:
        sentences.append(_leak_gain(comparison, found))
    return sentences


def _unbeaten(best: Row, tests: list[Row]) -> list[str] | None:
    """The models that `best` is not significantly ahead of. None if there was no test."""
    own = [test for test in tests if test.against == "best" and test.metric == best.metric]
    if all(math.isnan(test.p_holm) for test in own):
        return None
    own.sort(key=lambda test: -test.difference)
    return [test.model for test in own if not test.p_holm < LEVEL]


def _lead(comparison: Comparison, best: Row, second: Row, tests: list[Row]) -> str:
    if best.mean == second.mean:
        return "They are level, so none has a lead."
    lead = (
        f"Its lead of {_gap(best.mean - second.mean)} over {comparison.marks.label(second.model)}"
    )
    unbeaten = _unbeaten(best, tests)
    if unbeaten is None:
        return f"{lead} could not be tested."
    against = (t for t in tests if (t.against, t.model) == ("best", second.model))
    verdict = f"{lead} {_significance(next((test.p_holm for test in against), math.nan))}."
    if others := [model for model in unbeaten if model != second.model]:
        return f"{verdict} It is not clearly ahead of {_listed(comparison, others)}."
    return verdict


def _against_degree(best: Row, tests: list[Row]) -> Iterator[str]:
    floor = {test.model: test for test in tests if test.against == "degree"}
    if not floor:
        yield "There is no test against degree."
    elif (test := floor.get(best.model)) is None or test.difference <= 0:
        yield "No method beats degree, which only multiplies counts of known pairs."
    else:
        ahead = sum(other.difference > 0 and other.p_holm < LEVEL for other in floor.values())
        yield (
            f"It is {_gap(test.difference)} above degree, which {_significance(test.p_holm)}. "
            f"Methods significantly above degree: {ahead} of {len(floor)}."
        )


def _leader(comparison: Comparison, metric: str, tests: list[Row]) -> str:
    ranked = comparison.ranked(metric)
    best = ranked[0]
    level = [row.model for row in ranked if row.mean == best.mean]
    unbeaten = _unbeaten(best, tests)
    verdict = "untested" if unbeaten is None else "not significant" if unbeaten else "significant"
    return f"{metric}: {_listed(comparison, level)}, {best.mean:.4f}, lead {verdict}"


def _without_cold_pairs(comparison: Comparison, warm: list[Row]) -> Iterator[str]:
    if rows := [row for row in warm if row.cold_share > 0 and not math.isnan(row.warm_auc)]:
        by_auc = max(rows, key=lambda row: row.warm_auc)
        by_ap = max(rows, key=lambda row: row.warm_ap)
        label = comparison.marks.label
        yield (
            f"With cold pairs left out, best by auc: {label(by_auc.model)}, {by_auc.warm_auc:.4f}; "
            f"by ap: {label(by_ap.model)}, {by_ap.warm_ap:.4f}."
        )


def _leak_gain(leaking: Comparison, found: list[Comparison]) -> str:
    headline = leaking.metrics[0]
    twin = honest_twin(leaking, found)
    by_model = gains(leaking, twin, headline) if twin else {}
    # A model that uses no similarity would always make the least gain zero.
    moved = sorted((gain, model) for model, gain in by_model.items() if gain)
    if twin is None or not by_model:
        return "These figures leak. Add the leak-free recipe to the suite to see by how much."
    if not moved:
        return f"Leaks changed no {headline} against {twin.similarity}."
    ends = dict.fromkeys([moved[0], moved[-1]])
    span = " to ".join(f"{gain:+.4f} for {leaking.marks.label(model)}" for gain, model in ends)
    return f"Against {twin.similarity}, leaks change {headline} by {span}."


def _significance(p: float) -> str:
    if math.isnan(p):
        return "could not be tested"
    shown = p_text(p) if p_text(p).startswith("<") else f"= {p_text(p)}"
    return f"is {'significant' if p < LEVEL else 'not significant'} (p {shown})"


def _gap(difference: float) -> str:
    return f"{difference:.4f}" if difference >= 0.00005 else "under 0.0001"


def _listed(comparison: Comparison, models: list[str]) -> str:
    named = [comparison.marks.label(model) for model in models[:_NAMED_RIVALS]]
    if len(models) > len(named):
        named.append(f"{len(models) - len(named)} more")
    return " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
