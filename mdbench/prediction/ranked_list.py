"""The ranked list for one disease or miRNA, and how it compares with degree and with chance."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from mdbench.core.analysis import WEIGHTS, Evidence
from mdbench.core.arrays import Floats, Ints
from mdbench.core.parts import Axis, other_axis
from mdbench.prediction.confirmation import CONFIRMED, NOT_COVERED, Confirmation, PairVerdict, judge
from mdbench.prediction.labels import Labels

PAIR_COLUMNS = ["query", "rank", "mirna", "disease"]
PAPER_COLUMNS = [*PAIR_COLUMNS, "source", "weight", "pmid", "title", "mirnas"]


class Ranking:
    """The best partners of one entity, the best first."""

    def __init__(
        self,
        labels: Labels,
        axis: Axis,
        index: int,
        scores: Mapping[str, Floats],
        degree: Floats,
        evidence: Sequence[Evidence],
        *,
        top: int,
        include_known: bool,
    ) -> None:
        self.axis, self.index, self.query = axis, index, labels.name(axis, index)
        self._labels, self._evidence = labels, evidence
        pairs = labels.partners(axis, index)
        if not include_known:
            pairs = pairs[~labels.trained[tuple(pairs.T)]]
        judged = [
            judge((mirna, disease), evidence, trained=labels.trained[mirna, disease])
            for mirna, disease in pairs.tolist()
        ]
        rows = self._describe(pairs, scores, degree).join(self._verdicts(judged))
        self._by_degree = rows.iloc[best_first(degree[tuple(pairs.T)])]
        order = best_first(rows["score"].to_numpy())
        self._ranked = rows.iloc[order].copy()
        self._ranked.insert(0, "rank", np.arange(1, len(order) + 1))
        self._ranked.insert(0, "query", self.query)
        self.top = self._ranked.head(top)
        self.pairs: Ints = pairs[order[:top]]
        """The (miRNA, disease) of each row of `top`."""
        self._confirmations = [judged[row].confirmations for row in order[:top]]

    def paper_columns(self) -> dict[str, list[str]]:
        """For each row of `top`, the PMIDs that confirm it, and each paper with its source."""
        pmids = (
            dict.fromkeys(str(each.support.pmid) for each in own if each.support.pmid)
            for own in self._confirmations
        )
        return {
            "pmids": [" ".join(own) for own in pmids],
            "papers": ["; ".join(map(_cited, own)) for own in self._confirmations],
        }

    def papers(self) -> Iterator[tuple[Any, ...]]:
        """The same, as rows of `PAPER_COLUMNS`."""
        pairs = self.top[PAIR_COLUMNS].itertuples(index=False)
        for pair, own in zip(pairs, self._confirmations, strict=True):
            for source, each in own:
                paper = each.pmid or None, each.title, each.mirnas or None
                yield *pair, source.source, each.weight, *paper

    def withheld(self) -> pd.DataFrame:
        """Where the partners whose labels were hidden came, whether in the top or not."""
        listed = other_axis(self.axis)
        rows = self._ranked[self._ranked[listed].isin(self._labels.hidden_names(listed))]
        return rows[["query", "mirna", "disease", "status", "rank"]].assign(of=len(self._ranked))

    def counts(self) -> Iterator[dict[str, Any]]:
        """How many of the top are known, hidden or confirmed, beside degree's list and chance."""
        for status in ("known", "hidden"):
            if (self._by_degree["status"] == status).any():
                yield self._count(status, "status", self.top, self._by_degree)
        if self._evidence:
            yield self._count(CONFIRMED, "evidence", *self._untrained())

    def weights(self) -> Iterator[dict[str, Any]]:
        """The confirmed count, split by the weight of each pair's best evidence."""
        if self._evidence:
            top, pool = self._untrained()
            for weight in WEIGHTS:
                yield {"weight": weight, **self._count(weight, "weight", top, pool)}

    def _untrained(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The lists of the model, of degree and of chance, without the training pairs."""
        top, pool = (rows[rows["status"] != "known"] for rows in (self.top, self._by_degree))
        return top, pool

    def _count(
        self, outcome: str, column: str, ours: pd.DataFrame, pool: pd.DataFrame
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

    def _describe(self, pairs: Ints, scores: Mapping[str, Floats], degree: Floats) -> pd.DataFrame:
        labels, cells = self._labels, tuple(pairs.T)
        by_model = {name: matrix[cells] for name, matrix in scores.items()}
        score = joint_score(by_model)
        own_ranks = by_model if len(by_model) > 1 else {}
        statuses = [labels.trained[cells], labels.hidden[cells]]
        return pd.DataFrame(
            {
                "mirna": [labels.name("mirna", index) for index in cells[0]],
                "disease": [labels.name("disease", index) for index in cells[1]],
                "score": score,
                **{f"{name} rank": _ranks(each) for name, each in own_ranks.items()},
                "top percent": 100 * _ranks(score, "max") / len(score),
                "popularity rank": _ranks(degree[cells]),
                "status": np.select(statuses, ["known", "hidden"], "new"),
            }
        )

    def _verdicts(self, judged: Sequence[PairVerdict]) -> pd.DataFrame:
        rows = [(each.overall, each.weight, *each.by_source) for each in judged]
        sources = [each.source for each in self._evidence]
        return pd.DataFrame(rows, columns=["evidence", "weight", *sources])


def best_first(scores: Floats) -> Ints:
    return np.argsort(-scores, kind="stable")


def joint_score(scores: Mapping[str, Floats]) -> Floats:
    """One model's scores. Several models' scales differ, so their percentiles are averaged."""
    if len(scores) == 1:
        (only,) = scores.values()
        return only.astype(float)
    return pd.DataFrame(scores, dtype=float).rank(pct=True).mean(axis=1).to_numpy()


def _ranks(scores: Floats, tied: Literal["min", "max"] = "min") -> Ints:
    """From 1. Tied scores share their best rank, or their worst."""
    return pd.Series(scores).rank(method=tied, ascending=False).to_numpy().astype(np.int64)


def _cited(confirmation: Confirmation) -> str:
    source, support = confirmation
    paper = f"PMID {support.pmid}" if support.pmid else support.title or "no paper named"
    return f"{paper} ({source.title}, {support.weight})"
