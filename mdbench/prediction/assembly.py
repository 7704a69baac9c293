"""From the ranked lists to the tables of a prediction."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdbench.prediction.back_test import BACK_TEST_COLUMNS, shares
from mdbench.prediction.background import Background
from mdbench.prediction.labels import Labels
from mdbench.prediction.ranked_list import PAIR_COLUMNS, PAPER_COLUMNS, Ranking
from mdbench.prediction.result import SUMMARY_COLUMNS, WEIGHT_COLUMNS
from mdbench.prediction.why import explain


def tables_of(
    labels: Labels,
    background: Background,
    rankings: Sequence[Ranking],
    back_tests: Mapping[Ranking, pd.DataFrame],
) -> dict[str, Any]:
    """By their names in `Prediction`."""
    untested = pd.DataFrame(columns=BACK_TEST_COLUMNS)
    tops = [each.top.assign(**each.paper_columns()) for each in rankings]
    if back_tests:
        counts = (back_tests.get(each, untested) for each in rankings)
        tops = [top.join(shares(top, own)) for top, own in zip(tops, counts, strict=True)]
    candidates, pairs = _stacked(tops), np.concatenate([each.pairs for each in rankings])
    why, related = explain(background, labels, candidates, pairs)
    found = background.facts(pairs)
    cells = pd.DataFrame([{fact.label: fact.url or fact.text for fact in own} for own in found])
    listed = zip(candidates[PAIR_COLUMNS].itertuples(index=False), found, strict=True)
    facts = [[(*pair, *fact) for fact in own] for pair, own in listed]
    papers = _of_rows((each.papers() for each in rankings), PAPER_COLUMNS)
    return {
        "candidates": candidates.assign(why=why).join(cells.fillna(""), suffixes=("", " (added)")),
        "summary": _of_rows((each.counts() for each in rankings), SUMMARY_COLUMNS),
        "withheld": _stacked([each.withheld() for each in rankings]),
        "weights": _of_rows((each.weights() for each in rankings), WEIGHT_COLUMNS),
        "papers": papers.astype({"pmid": "Int64", "mirnas": "Int64"}),
        "related": related,
        "facts": _of_rows(facts, [*PAIR_COLUMNS, "label", "text", "url"]),
        "back_test": _stacked([*back_tests.values(), untested]),
    }


def _of_rows(parts: Iterable[Iterable[Any]], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([row for rows in parts for row in rows], columns=columns)


def _stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
