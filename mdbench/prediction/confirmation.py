"""What the sources say of a pair, and how much that weighs."""

from collections.abc import Sequence
from typing import NamedTuple

from mdbench.core.analysis import WEIGHTS, Evidence, Support
from mdbench.names.spelling import name_key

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
            supports = map(_as_support, source.reports[pair] or [0])
            confirmations += [Confirmation(source, each) for each in supports]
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
    return PairVerdict(
        TRAINED_ON if trained else overall, verdicts, _each_paper_once(confirmations)
    )


def _as_support(report: int | Support) -> Support:
    return report if isinstance(report, Support) else Support(pmid=int(report))


def _each_paper_once(found: Sequence[Confirmation]) -> list[Confirmation]:
    """With its strongest report. One with no paper is kept only if none is stronger."""
    # A title cannot be told from a PMID of the same paper, so titles count only without PMIDs.
    has_pmid = any(each.support.pmid for each in found)
    by_paper: dict[int | str, Confirmation] = {}
    for each in sorted(found, key=lambda each: _order(each.support)):
        pmid, title = each.support.pmid, each.support.title
        if pmid or (not has_pmid if title else not by_paper):
            by_paper.setdefault(pmid or name_key(title), each)
    return list(by_paper.values())


def _order(support: Support) -> tuple[object, ...]:
    pmid, title = support.pmid, support.title
    return WEIGHTS.index(support.weight), not (pmid or title), support.mirnas, pmid, title
