"""Features from one view's known pairs, for the entities of one side."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mdbench import Floats, Ints
from mdbench_plugins.models.mdstack.descriptions import Description
from mdbench_plugins.models.mdstack.graphs import Graph, cosine, standardised, votes_of_the_alike
from mdbench_plugins.models.mdstack.logistic import kernel_regression, sigmoid

Features = Iterator[tuple[str, Floats]]
"""Named vectors, with a value for each entity, and matrices, with one for each pair."""


@dataclass(frozen=True, eq=False)
class Side:
    """Compares the rows of `links`, which are this side's entities."""

    links: Floats
    row_odds: Floats
    column_odds: Floats
    description: Description
    graphs: Mapping[str, Graph]
    growth: float
    """How many times more pairs the whole training set has than this view."""

    @cached_property
    def size(self) -> Floats:
        return np.asarray(np.log1p(self.growth * self.links.sum(axis=1)))

    @cached_property
    def prior(self) -> Floats:
        return self.row_odds[:, None] + self.column_odds

    @cached_property
    def expected(self) -> Floats:
        return sigmoid(self.prior)

    @cached_property
    def surprise(self) -> Floats:
        """How far each pair departs from what degrees predict, in standard deviations."""
        expected = self.expected
        return np.asarray((self.links - expected) / np.sqrt(expected * (1 - expected) + 0.05))

    @cached_property
    def correlation(self) -> Floats:
        """How alike two rows' surprises are. Raw profiles would mostly measure degree."""
        correlation = cosine(self.surprise)
        np.fill_diagonal(correlation, 0)
        return correlation

    @cached_property
    def sparse_links(self) -> Graph:
        return sparse.csr_array(self.links)  # type: ignore[return-value]

    @cached_property
    def distinct_columns(self) -> tuple[Ints, Ints]:
        """One column for each set of links, and which of those each column equals."""
        bits = np.packbits(self.links > 0, axis=0)
        _, first, place = np.unique(bits, axis=1, return_index=True, return_inverse=True)
        return first, place

    def degrees(self) -> Features:
        """How many pairs a row has, and whether its partners are common or rare."""
        degrees, partners = self.links.sum(axis=1), self.links.sum(axis=0)
        sizes = np.log1p(self.growth * partners)
        typical = sizes @ partners / max(partners.sum(), 1)
        yield "degree", self.size
        yield "odds", self.row_odds
        yield "rarity", 1 / (1 + degrees)
        yield "partners' degree", (self.links @ sizes + typical) / (degrees + 1)
        yield "share of partners", np.log1p(self.links @ (1 / np.maximum(partners, 1)))

    def neighbours(self) -> Features:
        """In each graph, how close a row's studied neighbours are, and how much studied."""
        for name, graph in self.graphs.items():
            weight = graph @ np.sign(self.size) + 0.1
            yield f"{name}: weight", np.log(weight + 0.9)
            yield f"{name}: degree", (graph @ self.size + 0.1 * self.size.mean()) / weight
            yield f"{name}: studied", weight / (graph.sum(axis=1) + 0.5)

    def votes(self) -> Features:
        """In each graph, the share of a row's studied neighbours that have the pair."""
        for name, graph in self.graphs.items():
            weight = graph @ np.sign(self.size) + 0.1
            votes = (graph @ self.sparse_links).toarray()
            yield f"{name}: vote", np.sqrt(votes / weight[:, None])

    def lifts(self) -> Features:
        """In each graph, the neighbours' pairs with a column over what degrees predict."""
        # Columns of equal degree expect the same, so each degree is worked out once.
        odds, odds_of = np.unique(self.column_odds, return_inverse=True)
        expected = sigmoid(self.row_odds[:, None] + odds)
        for name, graph in self.graphs.items():
            lift = (graph @ self.sparse_links).toarray() + 0.1
            lift /= (graph @ expected + 0.1).take(odds_of, axis=1)
            yield f"{name}: lift", np.log(lift)

    def profiles(self) -> Features:
        """Votes of rows with like profiles, above all of relatives that have behaved alike."""
        kin, alike = self.description.kin, np.maximum(self.correlation, 0)
        proven = sparse.csr_array(kin.multiply(alike))
        closest = sparse.csr_array(proven.multiply(alike))
        excess = proven @ (self.links - self.expected)
        distinct, place = self.distinct_columns
        votes = votes_of_the_alike(alike, self.surprise.take(distinct, axis=1))
        yield "like rows", votes.take(place, axis=1)
        yield "like relatives", np.arcsinh(10 * proven @ self.surprise)
        yield "like relatives' excess", np.arcsinh(10 * np.asarray(excess))
        yield "most like relatives", np.arcsinh(10 * closest @ self.surprise)
        yield "best likeness", alike.max(axis=1)
        yield "relatives' likeness", proven.sum(axis=1) / (kin.sum(axis=1) + 0.5)
        with_relative = (self.links * (kin @ self.links > 0.5)).sum(axis=0, keepdims=True)
        yield "comes in families", (with_relative + 0.5) / (self.links.sum(axis=0) + 2)

    def regression(self, *, studied: bool, profiles: bool) -> Features:
        """All of the evidence in one kernel, so that what rows share is counted once."""
        columns = list(self.description.traits.values())
        if studied:
            columns.append(standardised(self.size))
        traits = np.array(columns, dtype=np.float32).reshape(-1, len(self.links)).T
        kinship = self.description.kinship
        kernel = traits @ traits.T
        kernel *= 0.5 / max(len(columns), 1)
        kernel += 0.7 * kinship
        if studied and profiles:
            kernel += 0.7 * (self.correlation + np.maximum(self.correlation, 0) * kinship)
        distinct, place = self.distinct_columns
        links = self.links.take(distinct, axis=1)
        change = kernel_regression(links, self.row_odds, self.column_odds[distinct], kernel)
        change = change.take(place, axis=1)
        yield "regression", change
        if studied:
            yield "regression's chance", np.log(sigmoid(self.prior + change) + 1e-3)
