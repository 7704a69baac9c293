"""Sentences that tell a reader what a word or a figure means."""

import re
from collections.abc import Iterable

from mdbench.drawing.table import LEAKS, Table
from mdbench.report.marks import MEANINGS, OPTIMISTIC

FLOORS = {
    "degree": "only multiplies counts of known pairs",
    "paper-count": "only multiplies counts of papers",
}
_FLOOR_MEANINGS = {
    "degree": "a floor that only counts. The degree of a miRNA or a disease is its number of "
    "training pairs, and this scores a pair by multiplying the two. A method that does not beat "
    "it has shown nothing",
    "paper-count": "a floor that only counts. It multiplies the miRNA's share of the training "
    "papers by the disease's",
}
OPTIMISM = "at the threshold with the best F1 on the test labels, which flatters every method"
_WORDS = {
    OPTIMISTIC: OPTIMISM,
    "significant": "p < 0.05 in a paired test on the same splits, after Holm's correction",
    "cold pairs": "those whose miRNA or disease has no training pair. An empty row can betray a "
    "held-out pair, so a lead should hold without them",
    "paper in common": "a method can find such a pair by finishing a paper that it has partly "
    "seen, which is no help with new findings. The protocol by-paper tests without that",
}
_MATCHED = (
    "the AUC among a disease's miRNAs that have equally many training pairs, "
    "so 0.5 is popularity alone"
)


def matched_meaning(label: str) -> str:
    return f"{label} is {_MATCHED}."


class Glossary:
    """The words of one report that a newcomer would not know."""

    def __init__(self, floors: dict[str, str], matched: Iterable[str]) -> None:
        """`floors` has the label of each floor by name, and `matched` those of matched-auc."""
        self._meanings = {
            **{label: _FLOOR_MEANINGS[name] for name, label in floors.items()},
            **{mark.upper() if mark == LEAKS else mark: text for mark, text in MEANINGS.items()},
            **dict.fromkeys(matched, _MATCHED),
            **_WORDS,
        }

    def used_in(self, texts: Iterable[str], tables: Iterable[Table] = ()) -> dict[str, str]:
        """The meanings of the words that stand in `texts` or `tables`."""
        text = "\n".join([*texts, *(text for table in tables for text in _texts(table))])
        return {
            word: meaning
            for word, meaning in self._meanings.items()
            if re.search(rf"(?<![\w-]){_either_case(word)}(ly)?(?!\w)", text)
        }


def definitions(meanings: dict[str, str]) -> list[str]:
    return [f"{word}: {meaning}." for word, meaning in meanings.items()]


def _either_case(word: str) -> str:
    """A pattern for `word`, which may open a sentence."""
    return f"(?i:{re.escape(word[:1])}){re.escape(word[1:])}"


def _texts(table: Table) -> list[str]:
    labels = {datum.marked_text for row in table.rows for datum in row if datum.value is None}
    return [table.title, table.footnote, *table.headings, *labels]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
