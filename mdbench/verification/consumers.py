"""Trials of the components that are handed a training view: models and similarities."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property

import numpy as np

from mdbench.core.arrays import Array, Floats, is_sparse, sparse_parts
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model, State
from mdbench.core.parts import AXES, Axis, Part
from mdbench.core.recipe import Ingredient
from mdbench.core.similarity import Similarity
from mdbench.core.training import Training
from mdbench.errors import InputError, Skip
from mdbench.host.calling import fit_model, start_model
from mdbench.host.sandbox_process import restart_clock
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.views import view_of
from mdbench.suite.read import builder_for
from mdbench.suite.recipes import build_recipe
from mdbench.verification.altered_views import on_device, unreported
from mdbench.verification.read_files import noting_opened
from mdbench.verification.sample import TINY
from mdbench.verification.trial import CaseName, Output, Trial, require, same


class ConsumerTrial[C: (Model, Similarity)](Trial[C]):
    takes_data = True

    @abstractmethod
    def layout(self) -> list[tuple[Axis, Axis]]:
        """What the rows and columns of each matrix of `matrices` stand for."""

    @abstractmethod
    def matrices(self, train: Training) -> Output:
        """The scores, or the similarities of each side."""

    def view(self, dataset: Dataset) -> Training:
        loaded, recipe = LoadedDataset(dataset), build_recipe(builder_for()[0], "leak-free")
        return on_device(view_of(loaded, self.component, recipe, loaded.data.known), self.device)

    @cached_property
    def whole(self) -> Training:
        return self.view(self.dataset)

    def case(self, name: CaseName) -> Training:
        if name == "tiny":
            # `without` also withholds the papers, as a protocol that holds out pairs does.
            return self.view(TINY).without(np.empty((0, 2), dtype=np.int64))
        pairs = self.whole.pairs
        of_first_entities = pairs[(pairs < 2).any(axis=1)]
        held_out = {"first": pairs[::7], "second": pairs[3::7], "cold": of_first_entities}
        return unreported(self.whole, held_out[name])

    def handed(self, case: Training) -> Iterable[Array]:
        yield from (case.known, case.associations, case.pairs, case.queries, case.negatives)
        for values in case.side.values():
            yield from sparse_parts(values)[:3] if is_sparse(values) else [values]
        if case.has_similarities:
            yield from (case.mirna_similarity, case.disease_similarity)

    @contextmanager
    def fitting(self) -> Iterator[None]:
        """Give one fit the whole time limit, and note the files that it opens."""
        restart_clock()
        with noting_opened(self.opened):
            yield


class ModelTrial(ConsumerTrial[Model]):
    def layout(self) -> list[tuple[Axis, Axis]]:
        return [AXES]

    def matrices(self, train: Training) -> Output:
        return [self.score(train)]

    def run(self, case: Training) -> Output:
        return [self.score(case)]

    def score(self, train: Training, state: State | None = None) -> Floats:
        """Afresh, or resumed from `state`."""
        with self.fitting():
            scores = fit_model(self.component, train, state).matrix
        # Pairs that are never ranked may have any score, but the checks need numbers.
        return np.where(np.isfinite(scores), scores, 0)

    def start(self, train: Training) -> State:
        with self.fitting():
            return start_model(self.component, train)


class SimilarityTrial(ConsumerTrial[Similarity]):
    def layout(self) -> list[tuple[Axis, Axis]]:
        return [(axis, axis) for axis in self.axes]

    @cached_property
    def axes(self) -> Sequence[Axis]:
        """A class that reads a matrix serves either side, but any one file is for one of them."""
        if not self.component.files():
            return self.component.axes
        served = []
        for axis in self.component.axes:
            with suppress(InputError, Skip):
                self._compute(self.whole, axis)
                served.append(axis)
        return served or self.component.axes

    def matrices(self, train: Training) -> Output:
        return [self._compute(train, axis).values for axis in self.axes]

    def run(self, case: Training) -> Output:
        output: Output = []
        for axis in self.axes:
            part = self._compute(case, axis)
            require(part.defined.dtype == bool, "`defined` is not a Boolean mask.")
            require(not part.values[~part.defined].any(), "It is not 0 where it is undefined.")
            require(same([part.values], [part.values.T], 1e-3), "It is not symmetric.")
            output += [part.values, part.defined]
        return output

    def _compute(self, train: Training, axis: Axis) -> Part:
        with self.fitting():
            return Ingredient(self.component.name, self.component).compute(train, axis)
