"""The ranked list for one disease or miRNA, and how it compares with degree and with chance."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdbench.core.analysis import Evidence
from mdbench.core.arrays import Floats, Ints
from mdbench.core.parts import Axis
from mdbench.prediction.labels import Labels

CONFIRMED, UNCONFIRMED, NOT_COVERED = "confirmed", "unconfirmed", "not covered"
TRAINED_ON, NOT_COUNTED = "trained on", "not counted"


class Ranking:
    """Every partner of one entity, best first."""

    def __init__(
        self,
        labels: Labels,
        axis: Axis,
        index: int,
        scores: Mapping[str, Floats],
        evidence: Sequence[Evidence],
        include_known: bool,
    ) -> None:
        self.query = labels.name(axis, index)
        self._labels, self._evidence = labels, evidence
        self._other: Axis = "mirna" if axis == "disease" else "disease"
        partners = labels.distinct(self._other)
        own = np.full_like(partners, index)
        pairs = np.column_stack((partners, own) if axis == "disease" else (own, partners))
        pairs = pairs[~labels.unlisted[tuple(pairs.T)]]
        self._pairs = pairs if include_known else pairs[~labels.trained[tuple(pairs.T)]]
        self._rows = self._describe(scores)
        self._ranked = self._rows.iloc[_best_first(self._rows["score"].to_numpy())].copy()
        self._ranked.insert(0, "rank", np.arange(1, len(self._ranked) + 1))
        self._ranked.insert(0, "query", self.query)

    def top(self, count: int) -> pd.DataFrame:
        return self._ranked.head(count)

    def withheld(self) -> pd.DataFrame:
        """Where the partners whose labels were hidden came, whether in the top or not."""
        names = self._labels.hidden_names(self._other)
        rows = self._ranked[self._ranked[self._other].isin(names)]
        return rows[["query", "mirna", "disease", "status", "rank"]].assign(of=len(self._ranked))

    def counts(self, count: int, degree: Floats) -> Iterator[dict[str, Any]]:
        """How many of the top are known, hidden or confirmed, beside degree's list and chance."""
        by_degree = self._rows.iloc[_best_first(degree[tuple(self._pairs.T)])]
        top = self.top(count)

        def row(
            outcome: str, column: str, ours: pd.DataFrame, pool: pd.DataFrame
        ) -> dict[str, Any]:
            found = pool[column] == outcome
            return {
                "query": self.query,
                "outcome": outcome,
                "of": len(ours),
                "covered": int((ours[column] != NOT_COVERED).sum()),
                "found": int((ours[column] == outcome).sum()),
                "degree": int(found.head(len(ours)).sum()),
                "chance": len(ours) * int(found.sum()) / max(len(pool), 1),
            }

        for status in ("known", "hidden"):
            if (by_degree["status"] == status).any():
                yield row(status, "status", top, by_degree)
        # Only a pair that was not trained on can be confirmed, so all three lists are of those.
        if self._evidence:
            untrained = (rows[rows["status"] != "known"] for rows in (top, by_degree))
            yield row(CONFIRMED, "evidence", *untrained)

    def _describe(self, scores: Mapping[str, Floats]) -> pd.DataFrame:
        labels, cells = self._labels, tuple(self._pairs.T)
        trained = labels.trained[cells]
        rows = pd.DataFrame(
            {
                "mirna": [labels.name("mirna", index) for index in cells[0]],
                "disease": [labels.name("disease", index) for index in cells[1]],
                **_score_columns({name: matrix[cells] for name, matrix in scores.items()}),
                "status": np.select([trained, labels.hidden[cells]], ["known", "hidden"], "new"),
            }
        )
        judged = [
            _judge((mirna, disease), known, self._evidence)
            for (mirna, disease), known in zip(self._pairs.tolist(), trained, strict=True)
        ]
        sources = [each.source for each in self._evidence]
        return rows.join(pd.DataFrame(judged, columns=["evidence", *sources, "pmids"]))


def _best_first(scores: Floats) -> Ints:
    return np.argsort(-scores, kind="stable")


def _score_columns(scores: Mapping[str, Floats]) -> dict[str, Any]:
    """One model's scores. Several models' scales differ, so their percentiles are averaged."""
    table = pd.DataFrame(scores, dtype=float)
    if len(scores) == 1:
        return {"score": table.iloc[:, 0]}
    ranks = table.rank(ascending=False, method="min").astype(int)
    return {
        "score": table.rank(pct=True).mean(axis=1),
        **{f"{name} rank": ranks[name] for name in scores},
    }


def _judge(pair: tuple[int, int], trained: bool, evidence: Sequence[Evidence]) -> list[str]:
    """The overall verdict, each source's, and the PMIDs of the sources that confirm the pair."""
    verdicts, pmids, overall = [], set[int](), NOT_COVERED
    for source in evidence:
        counts = not (trained or source.trained_on)
        covered = counts and source.mirnas[pair[0]] and source.diseases[pair[1]]
        if counts and pair in source.reports:
            verdicts.append(CONFIRMED)
            pmids.update(source.reports[pair])
        elif pair in source.reports or pair in source.repeats:
            verdicts.append(TRAINED_ON)
        elif not counts:
            verdicts.append(NOT_COUNTED)
        else:
            verdicts.append(UNCONFIRMED if covered else NOT_COVERED)
        if covered:
            overall = UNCONFIRMED
    if CONFIRMED in verdicts:
        overall = CONFIRMED
    return [TRAINED_ON if trained else overall, *verdicts, " ".join(map(str, sorted(pmids)))]
