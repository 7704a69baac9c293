"""What the sources say of a pair, and how much that weighs."""

from collections.abc import Sequence
from typing import NamedTuple

from mdbench.core.analysis import WEIGHTS, Evidence, Support

CONFIRMED, UNCONFIRMED, NOT_COVERED = "confirmed", "unconfirmed", "not covered"
TRAINED_ON, NOT_COUNTED = "trained on", "not counted"

Pair = tuple[int, int]


class Confirmation(NamedTuple):
    source: Evidence
    support: Support


class PairVerdict(NamedTuple):
    overall: str
    by_source: list[str]
    confirmations: list[Confirmation]
    """The weightiest first and, of one weight, the paper on the fewest miRNAs."""

    @property
    def weight(self) -> str:
        return self.confirmations[0].support.weight if self.confirmations else ""


def judge(pair: Pair, evidence: Sequence[Evidence], *, trained: bool) -> PairVerdict:
    verdicts, confirmations, overall = [], [], NOT_COVERED
    for source in evidence:
        counts = not (trained or source.trained_on)
        covered = counts and source.mirnas[pair[0]] and source.diseases[pair[1]]
        if counts and pair in source.reports:
            verdicts.append(CONFIRMED)
            confirmations += [
                Confirmation(source, each) for each in _distinct(source.reports[pair])
            ]
        elif pair in source.reports or pair in source.repeats:
            verdicts.append(TRAINED_ON)
        elif not counts:
            verdicts.append(NOT_COUNTED)
        else:
            verdicts.append(UNCONFIRMED if covered else NOT_COVERED)
        if covered:
            overall = UNCONFIRMED
    if confirmations:
        overall = CONFIRMED
    confirmations.sort(key=lambda each: _order(each.support))
    return PairVerdict(TRAINED_ON if trained else overall, verdicts, confirmations)


def _distinct(reports: Sequence[int | Support]) -> list[Support]:
    """The strongest report of each paper. One with no paper is kept only if none is stronger."""
    supports = [each if isinstance(each, Support) else Support(pmid=int(each)) for each in reports]
    by_paper: dict[tuple[int, str], Support] = {}
    for support in sorted(supports, key=_order):
        if _has_paper(support) or not by_paper:
            by_paper.setdefault((support.pmid, support.title), support)
    return list(by_paper.values()) or [Support()]


def _has_paper(support: Support) -> bool:
    return bool(support.pmid or support.title)


def _order(support: Support) -> tuple[int, bool, int, bool, int, str]:
    weight = WEIGHTS.index(support.weight)
    return (
        weight,
        not _has_paper(support),
        support.mirnas,
        not support.pmid,
        support.pmid,
        support.title,
    )
