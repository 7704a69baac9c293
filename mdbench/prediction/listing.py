"""One query's part of a prediction, as the terminal and the page take it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from mdbench.core.parts import Axis
from mdbench.prediction.confirmation import TRAINED_ON

Row = Mapping[Any, Any]


class SourceName(NamedTuple):
    title: str
    about: str


class Listing(NamedTuple):
    query: str
    opening: str
    """What the list is, and how often such candidates were reported later."""
    sentences: list[str]
    candidates: pd.DataFrame
    papers: pd.DataFrame
    related: pd.DataFrame
    facts: pd.DataFrame
    back_test: pd.DataFrame

    @property
    def listed(self) -> Axis:
        """What is ranked."""
        return "mirna" if (self.candidates["disease"] == self.query).all() else "disease"

    @property
    def all_new(self) -> bool:
        return bool((self.candidates["status"] == "new").all())


def records(table: pd.DataFrame) -> Sequence[Row]:
    """Missing values are None."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def by_rank(table: pd.DataFrame) -> Mapping[int, list[Row]]:
    """A rank that `table` lacks has no rows."""
    rows = defaultdict(list)
    for row in records(table):
        rows[row["rank"]].append(row)
    return rows


def not_counted(candidate: Row, sources: Mapping[str, SourceName]) -> str:
    """The sources that list a pair but do not count towards confirming it."""
    return ", ".join(each.title for name, each in sources.items() if candidate[name] == TRAINED_ON)
