"""Features from one view's reports: who is studied, by what kind of paper, and how lately."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mdbench import Array, Floats, Ints
from mdbench_plugins.models.mdstack.graphs import Graph, cosine, nearest, votes_of_the_alike
from mdbench_plugins.models.mdstack.sides import Features

_SCREEN = 6
"""A paper with so many pairs is a screen."""


@dataclass(frozen=True, eq=False)
class Attention:
    """Reports in time order, each of a row (an entity of this side) and a column."""

    papers: Ints
    rows: Ints
    columns: Ints
    shape: tuple[int, int]

    @cached_property
    def paper_size(self) -> Ints:
        return np.bincount(self.papers)[self.papers]

    @cached_property
    def age(self) -> Floats:
        """The share of the papers that came after each report."""
        return np.asarray(1 - (self.papers + 1) / (self.papers.max() + 1))

    @cached_property
    def evidence(self) -> Floats:
        """Rows x columns. A report counts for less, the more pairs its paper has."""
        weights = (self.paper_size**-0.5).astype(np.float32)
        return sparse.coo_array((weights, (self.rows, self.columns)), shape=self.shape).toarray()

    @cached_property
    def found(self) -> Floats:
        """`evidence`, with repeats damped."""
        return np.asarray(np.log1p(2 * self.evidence))

    @cached_property
    def expected(self) -> Floats:
        """`found`, if papers chose the row and the column independently."""
        rows, columns = self.evidence.sum(axis=1) + 0.05, self.evidence.sum(axis=0) + 0.05
        return np.asarray(np.log1p(np.outer(2 * rows / rows.sum(), columns)))

    def totals(self) -> Features:
        """A row's reports counted in several ways, each also against its evidence."""
        _, first, pair_of, times = np.unique(
            self.rows * self.shape[1] + self.columns,
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        repeats, is_first = times[pair_of], first[pair_of] == np.arange(len(pair_of))
        _, in_paper, together = np.unique(
            self.papers * self.shape[0] + self.rows, return_inverse=True, return_counts=True
        )
        share, discovery = 1 / self.paper_size, is_first * self._recency(0.2)
        # Each has a weight for every report, and what a row with no report is given.
        ways: dict[str, tuple[Array, float]] = {
            "reports": (np.ones(len(share)), 0.5),
            "papers": (1 / together[in_paper], 0.5),
            "recent papers": (self._recency(0.15) / together[in_paper], 0.5),
            "paper weight": (share, 0.1),
            "recent paper weight": (share * self._recency(0.25), 0.1),
            "latest paper weight": (share * self._recency(0.07), 0.1),
            "reported once": (repeats == 1, 0.5),
            "reported twice": (repeats == 2, 0.5),
            "paper weight reported once": (share * (repeats == 1), 0.1),
            "recent discoveries": (discovery, 0.5),
            "paper weight of recent discoveries": (share * discovery, 0.1),
            "in screens": (self.paper_size >= _SCREEN, 0.5),
            "studied alone": (self.paper_size == 1, 0.5),
        }
        evidence = np.log(self.evidence.sum(axis=1) + 0.5)
        yield "evidence", evidence
        for name, (weights, unstudied) in ways.items():
            total = np.log(self._by_row(weights) + unstudied)
            yield name, total
            yield f"{name} for its evidence", total - evidence

    def career(self) -> Features:
        """When a row was studied, with which columns, and how much is left to find."""
        share = 1 / self.paper_size
        weight = self._by_row(share) + 1
        latest, earliest = np.ones(self.shape[0]), np.zeros(self.shape[0])
        np.minimum.at(latest, self.rows, self.age)
        np.maximum.at(earliest, self.rows, self.age)
        yield "latest report", np.log(latest + 0.01)
        yield "earliest report", np.log(earliest + 0.01)
        yield "mean age", (self._by_row(share * self.age) + 0.5) / weight
        interest = np.bincount(self.columns, share, self.shape[1]) + 0.05
        interest /= interest.sum()
        fame = np.log(interest) - np.log(interest) @ interest
        yield "partners' fame", self._by_row(share * fame[self.columns]) / weight
        yield "left to find", np.log((self.evidence == 0) @ interest + 0.01)

    def companions(self) -> Graph:
        """Rows that the same papers report. A paper shares a weight of 1 among a row's company."""
        ones = np.ones(len(self.rows), dtype=np.float32)
        shape = self.shape[0], self.papers.max() + 1
        cited = sparse.csr_array((ones, (self.rows, self.papers)), shape=shape).sign()
        company = np.maximum(cited.sum(axis=0) - 1, 1)
        together = sparse.csr_array(cited.multiply(1 / company) @ cited.T).toarray()
        papers = np.sqrt(cited.sum(axis=1) + 1)
        return nearest(3 * together / papers / papers[:, None])

    def lifts(self, graphs: Mapping[str, Graph]) -> Features:
        """In each graph, the neighbours' evidence for a column over its expectation."""
        found = sparse.csr_array(self.found)
        for name, graph in graphs.items():
            lift = (graph @ found).toarray() + 0.2
            lift /= graph @ self.expected + 0.2
            yield f"{name}: lift", np.log(lift)

    def profiles(self) -> Features:
        """Votes of the rows whose evidence departs from its expectation in the same columns."""
        surprise = (self.found - self.expected) / np.sqrt(self.expected + 0.1)
        alike = np.maximum(cosine(surprise), 0)
        np.fill_diagonal(alike, 0)
        yield "like rows", votes_of_the_alike(alike, surprise)

    def tastes(self, traits: Mapping[str, Floats]) -> Features:
        """How far a column's papers favour rows with this row's traits and fame."""
        rows, columns = self.evidence.sum(axis=1) + 0.05, self.evidence.sum(axis=0) + 0.05
        values = np.column_stack([*traits.values(), np.log(rows)])
        values -= rows @ values / rows.sum()
        spread = np.outer(rows @ values**2, columns / columns.sum())
        yield "taste", values @ (values.T @ self.evidence / (spread + 10))

    def _recency(self, half_life: float) -> Floats:
        weights = 0.5 ** (self.age / half_life)
        return np.asarray(weights / weights.mean())

    def _by_row(self, weights: Array) -> Floats:
        return np.asarray(np.bincount(self.rows, weights, self.shape[0]), dtype=np.float32)
