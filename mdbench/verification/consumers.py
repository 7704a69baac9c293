"""Trials of the components that are handed a training view: models and similarities."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from mdbench.core.arrays import Array
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model, checked_scores
from mdbench.core.recipe import Ingredient
from mdbench.core.similarity import AXES, Axis, Similarity
from mdbench.core.training import Training, compute_part
from mdbench.errors import InputError, Skip
from mdbench.runner.follows_pairs import follows_pairs
from mdbench.runner.view import training_view
from mdbench.verification.audit import LEAKS
from mdbench.verification.declarations import COLD_START, IGNORES_PAIRS, OPTIONAL, SHORTCUT
from mdbench.verification.sample import TINY
from mdbench.verification.trial import (
    COMMON,
    CaseName,
    Check,
    Output,
    Trial,
    output_check,
    require,
    same,
)

_Consumer = TypeVar("_Consumer", Model, Similarity)


class ConsumerTrial(Trial[_Consumer]):
    takes_data = True

    @abstractmethod
    def layout(self) -> list[tuple[Axis, Axis]]:
        """What the rows and columns of each matrix of `matrices` stand for."""

    def matrices(self, train: Training) -> Output:
        return self.run(train)

    def excuse(self, whole: Training) -> None:
        """Raise `Skip` if a resemblance to the real data would prove nothing."""

    def view(self, dataset: Dataset) -> Training:
        return training_view(dataset, self.component)

    @cached_property
    def whole(self) -> Training:
        return self.view(self.dataset)

    def case(self, name: CaseName) -> Training:
        if name == "tiny":
            return self.view(TINY)
        pairs = self.whole.pairs
        held_out = {"first": pairs[::7], "second": pairs[3::7], "cold": pairs[(pairs < 2).any(1)]}
        return self.whole.without(held_out[name])

    def handed(self, case: Training) -> Iterable[Array]:
        yield from (case.known, case.associations, case.pairs, case.queries, case.negatives)
        yield from case.side.values()
        if case._context.recipe:
            yield from (case.mirna_similarity, case.disease_similarity)

    def shared_checks(self) -> list[Check]:
        return [*COMMON, *([OPTIONAL] if self.component.inputs()[1] else [])]


class ModelTrial(ConsumerTrial[Model]):
    def checks(self) -> Sequence[Check]:
        model = self.component
        return [
            output_check(
                "A fit must give a finite miRNAs x diseases matrix, whatever the dataset, "
                "from the inputs that `needs` declares."
            ),
            *self.shared_checks(),
            *([COLD_START] if model.new_disease or model.new_mirna else []),
            *([SHORTCUT] if model.leave_one_out != "refit" else []),
            LEAKS,
        ]

    def layout(self) -> list[tuple[Axis, Axis]]:
        return [AXES]

    def run(self, case: Training) -> Output:
        return [checked_scores(self.component.score(case), case.shape)]


class SimilarityTrial(ConsumerTrial[Similarity]):
    def checks(self) -> Sequence[Check]:
        return [
            output_check(
                "`compute` must return `Part.of(matrix)` for each of `axes`: square, symmetric "
                "and finite, with NaN where it is undefined."
            ),
            *self.shared_checks(),
            *([] if self.component.uses_pairs else [IGNORES_PAIRS]),
            LEAKS,
        ]

    def layout(self) -> list[tuple[Axis, Axis]]:
        return [(axis, axis) for axis in self.axes]

    @cached_property
    def axes(self) -> Sequence[Axis]:
        """A class that reads a matrix serves either side, but any one file is for one of them."""
        similarity, fitting = self.component, []
        for axis in similarity.axes if similarity.files() else ():
            with suppress(InputError, Skip):
                similarity.compute(self.whole, axis)
                fitting.append(axis)
        return fitting or similarity.axes

    def matrices(self, train: Training) -> Output:
        return self.run(train)[::2]

    def excuse(self, whole: Training) -> None:
        if self.component.uses_pairs or not self.component.files():
            return
        output = self.run(whole)
        for axis, values in zip(self.axes, output[::2], strict=True):
            cause = follows_pairs(values, whole.profiles(axis))
            require(not cause, f"Its file would leak held-out pairs: {cause}")
        raise Skip(
            "It is a fixed matrix from a declared file. It holds no kernel of the pairs, but the "
            "audit cannot tell whether it was derived from them in another way."
        )

    def run(self, case: Training) -> Output:
        output: Output = []
        for axis in self.axes:
            part = compute_part(Ingredient(self.component.name, self.component), case, axis)
            require(part.defined.dtype == bool, "`defined` is not a Boolean mask.")
            require(not part.values[~part.defined].any(), "It is not 0 where it is undefined.")
            require(same([part.values], [part.values.T], 1e-3), "It is not symmetric.")
            output += [part.values, part.defined]
        return output
