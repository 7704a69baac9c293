"""What side data and annotators add to a prediction. What cannot be had gets a note instead."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from mdbench.core.annotator import Annotator, Fact
from mdbench.core.arrays import Array, Ints
from mdbench.core.component import Guard
from mdbench.core.parts import AXES, Axis
from mdbench.errors import MdbenchError
from mdbench.prediction.closeness import Closeness
from mdbench.prediction.labels import Labels
from mdbench.runner.loading import LoadedDataset


class Background:
    def __init__(
        self,
        loaded: LoadedDataset,
        labels: Labels,
        annotators: Sequence[Annotator],
        guard: Guard,
        with_facts: bool,
    ) -> None:
        """Without `with_facts`, annotators are asked for nothing that needs a download."""
        self._loaded, self._labels, self._guard = loaded, labels, guard
        self._annotators = annotators if with_facts else ()
        self.notes: list[str] = []
        self._groups: dict[Axis, list[Array]] = {axis: [] for axis in AXES}
        for each in annotators:
            ask = partial(each.kinship, labels.data, self._side(each.wants))
            for axis, kinship in guard(each, ask).items():
                self._groups[axis] += kinship.groups
                if kinship.not_offered is not None:
                    labels.not_offered[axis] |= kinship.not_offered
        semantic = self._side(["semantic"]).get("semantic")
        is_square = semantic is not None and semantic.shape == (len(labels.data.diseases),) * 2
        self.semantic = semantic if is_square else None

    def closeness(self, axis: Axis) -> Closeness:
        semantic = self.semantic if axis == "disease" else None
        return Closeness(self._labels, axis, self._groups[axis], semantic)

    def facts(self, pairs: Ints) -> list[list[Fact]]:
        found = self._asked(lambda each: each.facts, pairs)
        return [[fact for own in found for fact in own[row]] for row in range(len(pairs))]

    def remarks(self, pairs: Ints) -> list[str]:
        found = self._asked(lambda each: each.remarks, pairs)
        return [", ".join(filter(None, (own[row] for own in found))) for row in range(len(pairs))]

    def _asked(self, method: Callable[[Annotator], Any], pairs: Ints) -> list[Any]:
        found = []
        for each in self._annotators if len(pairs) else ():
            with self._optional(f"some of what {each.name} adds"):
                ask = partial(method(each), self._loaded.dataset, self._labels.data, pairs)
                found.append(self._guard(each, ask))
        return found

    def _side(self, names: Iterable[str]) -> dict[str, Array]:
        found = {}
        for name in self._loaded.visible(names):
            with self._optional(f"the side data '{name}'"):
                found[name] = self._loaded.side(name)
        return found

    @contextmanager
    def _optional(self, what: str) -> Iterator[None]:
        try:
            yield
        except MdbenchError as error:
            self.notes.append(f"The list goes without {what}, which could not be read. {error}")
