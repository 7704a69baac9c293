"""A prediction's counts and verdicts, in words."""

import math
from collections.abc import Sequence

import pandas as pd

from mdbench.core.analysis import STRONG_WEIGHTS
from mdbench.core.nouns import plural
from mdbench.prediction.back_test import FLOORS
from mdbench.prediction.confirmation import CONFIRMED
from mdbench.prediction.listing import Listing, Row, records

WEIGHT_WORDS = {
    "causal": "causal report",
    "focused": "focused study",
    "expression": "expression change",
    "paper": "paper of unstated kind",
    "screen": "screen",
    "listed": "bare listing",
}
WHY_MEANING = (
    "facts from the training data. They are the same for any model, and are not its reasoning."
)


def verdict(evidence: str, weight: str) -> str:
    """Nothing is called confirmed without the kind of its best evidence."""
    return f"{evidence}: {WEIGHT_WORDS[weight]}" if weight else evidence


def standing(top_percent: float) -> str:
    """Rounded up, so that it is never better than the truth."""
    if top_percent > 9.9:
        return f"top {math.ceil(round(top_percent, 6))}%"
    return f"top {math.ceil(round(10 * top_percent, 6)) / 10:.1f}%"


def percent(share: float) -> str:
    if pd.isna(share):
        return ""
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def opening(listing: Listing, noun: str, scope: str, may_flatter: bool) -> str:
    """Two sentences, for a reader who knows nothing of models."""
    count = len(listing.candidates)
    subject = f"These are the {count:,} {plural(noun)}" if count > 1 else f"This is the {noun}"
    what = f"{subject} that a model ranks highest for {listing.query}, {scope}."
    if not (bands := records(listing.back_test)):
        return f"{what} They are leads to check, and how often such leads hold was not tested."
    total = _summed(bands, "of", "found", *FLOORS)
    ours, counting = (
        percent(n / total["of"]) for n in (total["found"], max(total[name] for name in FLOORS))
    )
    caveat = (
        "; that rate may flatter, since it counts pairs that other sources had already"
        * may_flatter
    )
    return (
        f"{what} In a test on earlier papers, {ours} of such candidates were reported later, "
        f"against {counting} for a list of the most studied {plural(noun)}{caveat}."
    )


def count_sentence(row: Row) -> str:
    beside = _beside(row)
    if row["outcome"] != CONFIRMED:
        return f"{row['found']} of the top {row['of']} are {row['outcome']} pairs {beside}."
    if not row["of"]:
        return "Every listed pair was trained on, so none can be confirmed."
    if not row["covered"]:
        return "No independent source covers these pairs, so none can be confirmed."
    missing = row["of"] - row["covered"]
    gap = f" No independent source covers {missing} of them." if missing else ""
    return f"{row['found']} of {row['of']} pairs not trained on are confirmed {beside}.{gap}"


def weight_sentences(rows: Sequence[Row]) -> list[str]:
    """`rows` are one query's, a weight each."""
    if not any(row["found"] for row in rows):
        return []
    strong = _summed(
        [row for row in rows if row["weight"] in STRONG_WEIGHTS], "found", "degree", "chance"
    )
    weak = [
        f"{WEIGHT_WORDS[row['weight']]} {row['found']}"
        for row in rows
        if row["found"] and row["weight"] not in STRONG_WEIGHTS
    ]
    rest = f" The best evidence for the rest: {', '.join(weak)}." if weak else ""
    return [f"A causal report or a focused study backs {strong['found']} {_beside(strong)}.{rest}"]


def withheld_sentence(row: Row) -> str:
    return (
        f"With the labels hidden, {row['mirna']} and {row['disease']} "
        f"({'a' if row['status'] == 'hidden' else 'not a'} known pair) "
        f"rank {row['rank']} of {row['of']}."
    )


def back_test_sentences(bands: Sequence[Row]) -> list[str]:
    """`bands` are one query's."""
    if not bands:
        return []
    total, last = _summed(bands, "of", "found", *FLOORS, "chance"), bands[-1]
    floors = ", ".join(f"{name} {total[name]:,}" for name in FLOORS)
    degrees = " to ".join(dict.fromkeys(str(last[end]) for end in ("fewest pairs", "most pairs")))
    lists = f"known pairs then: {degrees} each" if last["most pairs"] else "of names new since"
    unbeaten = any(total[name] >= total["found"] for name in FLOORS)
    ending = " That is no better than counting earlier reports." if unbeaten else ""
    return [
        f"Back-test: in the top {last['last rank']:,} of {last['lists']:,} earlier lists "
        f"({lists}), {total['found']:,} of {total['of']:,} candidates "
        f"({percent(total['found'] / total['of'])}) were reported later ({floors}, "
        f"chance {total['chance']:.1f}).{ending}"
    ]


def _beside(row: Row) -> str:
    return f"(degree {row['degree']}, chance {row['chance']:.1f})"


def _summed(rows: Sequence[Row], *columns: str) -> Row:
    return {column: sum(row[column] for row in rows) for column in columns}
