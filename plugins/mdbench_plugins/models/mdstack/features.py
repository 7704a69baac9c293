"""The features of every pair, all built from one view's known pairs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from mdbench import Axis, Floats, Training
from mdbench_plugins.models.mdstack.descriptions import Description
from mdbench_plugins.models.mdstack.graphs import Graph, cosine, nearest, standardised
from mdbench_plugins.models.mdstack.logistic import kernel_regression, popularity, sigmoid


def features(
    view: Training,
    descriptions: Mapping[Axis, Description],
    new: Axis | None,
    without: Collection[str] = (),
) -> Iterator[Floats]:
    """Matrices that broadcast to miRNAs x diseases, for warm pairs or those of a `new` entity."""
    mirna_odds, disease_odds = popularity(view.known)
    odds = {"mirna": (mirna_odds, disease_odds), "disease": (disease_odds, mirna_odds)}
    for axis, description in descriptions.items():
        links = np.ascontiguousarray(view.profiles(axis), dtype=np.float32)
        side = _Side(links, *odds[axis], description)
        graphs = list(description.graphs.values())
        if new in (None, axis) and "recipe" not in without:
            graphs.append(nearest(view.similarities(axis).integrated))
        groups: list[Iterable[Floats]] = [description.traits.T]
        if new != axis:
            groups.append(side.degrees())
        if new == axis:
            groups += map(side.neighbourhood, graphs)
        if new in (None, axis):
            groups.append(map(side.lift, graphs))
            if "regression" not in without:
                groups.append(side.regression(new is None, "profiles" not in without))
        if new is None and "profiles" not in without:
            groups.append(side.profiles())
        for group in groups:
            for values in group:
                matrix = values[:, None] if values.ndim == 1 else values
                yield matrix if axis == "mirna" else matrix.T


@dataclass(frozen=True, eq=False)
class _Side:
    """The features that compare the rows of `links`. A vector has a value for each row."""

    links: Floats
    row_odds: Floats
    column_odds: Floats
    description: Description

    @cached_property
    def size(self) -> Floats:
        return np.asarray(np.log1p(self.links.sum(axis=1)))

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

    def degrees(self) -> Iterator[Floats]:
        """How many pairs a row has, and whether its partners are common or rare."""
        degrees, partners = self.links.sum(axis=1), self.links.sum(axis=0)
        sizes = np.log1p(partners)
        typical = sizes @ partners / max(partners.sum(), 1)
        yield self.size
        yield self.row_odds
        yield 1 / (1 + degrees)
        yield (self.links @ sizes + typical) / (degrees + 1)
        yield np.log1p(self.links @ (1 / np.maximum(partners, 1)))

    def lift(self, graph: Graph) -> Floats:
        """The neighbours' pairs with a column, over the number that degrees predict."""
        return np.asarray(np.log((graph @ self.links + 0.1) / (graph @ self.expected + 0.1)))

    def neighbourhood(self, graph: Graph) -> Iterator[Floats]:
        """For a row with no pairs: its warm neighbours' weight, their degree and their vote."""
        weight = graph @ np.sign(self.size) + 0.1
        yield np.log(weight + 0.9)
        yield (graph @ self.size + 0.1 * self.size.mean()) / weight
        yield np.sqrt(graph @ self.links / weight[:, None])

    def profiles(self) -> Iterator[Floats]:
        """Votes of rows with like profiles, above all of relatives that have behaved alike."""
        kin, alike = self.description.kin, np.maximum(self.correlation, 0)
        proven = sparse.csr_array(kin.multiply(alike))
        for votes in (
            (alike * alike * alike) @ self.surprise,
            proven @ self.surprise,
            proven @ (self.links - self.expected),
            sparse.csr_array(proven.multiply(alike)) @ self.surprise,
        ):
            yield np.arcsinh(10 * np.asarray(votes))
        yield alike.max(axis=1)
        yield proven.sum(axis=1) / (kin.sum(axis=1) + 0.5)
        with_relative = (self.links * (kin @ self.links > 0.5)).sum(axis=0, keepdims=True)
        yield (with_relative + 0.5) / (self.links.sum(axis=0) + 2)

    def regression(self, warm: bool, profiles: bool) -> Iterator[Floats]:
        """All of the evidence in one kernel, so that what rows share is counted once."""
        traits, kinship = self.description.traits, self.description.kinship
        if warm:
            traits = np.column_stack([traits, standardised(self.size)])
        kernel = traits @ traits.T
        kernel *= 0.5 / max(traits.shape[1], 1)
        kernel += 0.7 * kinship
        if warm and profiles:
            kernel += 0.7 * (self.correlation + np.maximum(self.correlation, 0) * kinship)
        change = kernel_regression(self.links, self.prior, kernel)
        yield change
        if warm:
            yield np.log(sigmoid(self.prior + change) + 1e-3)
