"""From the ranked lists to the tables of a prediction."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from mdbench.core.analysis import Evidence
from mdbench.prediction.back_test import BACK_TEST_COLUMNS, shares
from mdbench.prediction.labels import Labels
from mdbench.prediction.listing import SourceName
from mdbench.prediction.ranked_list import PAPER_COLUMNS, Ranking
from mdbench.prediction.result import SUMMARY_COLUMNS, WEIGHT_COLUMNS, Prediction
from mdbench.prediction.why import explain
from mdbench.runner.loading import LoadedDataset


def assemble(
    title: str,
    loaded: LoadedDataset,
    labels: Labels,
    rankings: Sequence[Ranking],
    back_tests: Mapping[Ranking, pd.DataFrame],
    evidence: Sequence[Evidence],
    notes: Sequence[str],
) -> Prediction:
    untested = pd.DataFrame(columns=BACK_TEST_COLUMNS)
    tops = [each.top.assign(**each.paper_columns()) for each in rankings]
    if back_tests:
        counts = (back_tests.get(each, untested) for each in rankings)
        tops = [top.join(shares(top, own)) for top, own in zip(tops, counts, strict=True)]
    candidates = _stacked(tops)
    explained = explain(
        loaded, labels, candidates, np.concatenate([each.pairs for each in rankings])
    )
    papers = pd.DataFrame(
        [row for each in rankings for row in each.papers()], columns=PAPER_COLUMNS
    )
    return Prediction(
        title=title,
        candidates=candidates.assign(why=explained.why),
        summary=pd.DataFrame(
            [row for each in rankings for row in each.counts()], columns=SUMMARY_COLUMNS
        ),
        withheld=_stacked([each.withheld() for each in rankings]),
        weights=pd.DataFrame(
            [row for each in rankings for row in each.weights()], columns=WEIGHT_COLUMNS
        ),
        papers=papers.astype({"pmid": "Int64", "mirnas": "Int64"}),
        related=explained.related,
        back_test=_stacked([*back_tests.values(), untested]),
        source_names={each.source: SourceName(each.title, each.about) for each in evidence},
        notes=(*notes, *explained.notes),
        nouns=labels.data.nouns,
    )


def _stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
