"""Finding a dataset's miRNAs and diseases among the names in a user's file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mdbench.core.additions import NameFile
from mdbench.core.dataset import Data, Side
from mdbench.core.parts import Axis
from mdbench.names.rules import agreeing, closest
from mdbench.names.spelling import positions
from mdbench.tables import name_readings, of_length


@dataclass(frozen=True, eq=False)
class Entities:
    own_side_data: Mapping[str, Side]
    data: Data

    def in_file_order(self, axis: Axis) -> Sequence[str]:
        """The names as the dataset's own file has them, before any were merged."""
        listed = self.own_side_data.get(f"listed-{axis}s")
        return listed.read(self.data)[:, 0].tolist() if listed else self.data.names(axis)

    def every_match(self, among: Sequence[str], axis: Axis) -> list[list[int]]:
        """For each entity, all of `among` that can stand for it, or for a former name of it."""
        noun, former = self.data.nouns.of(axis), self.data.former_names(axis)
        found = [set(each) for each in agreeing(self.data.names(axis), among, noun)]
        for entity, more in zip(former.values(), agreeing(list(former), among, noun), strict=True):
            found[entity].update(more)
        return list(map(sorted, found))

    def best_matches(self, among: Sequence[str], axis: Axis) -> list[list[int]]:
        """For each entity its own name if `among` has it, and else those spelt most like it."""
        names = self.data.names(axis)
        exact = positions(names, among).tolist()
        near = closest(names, among, self.data.nouns.of(axis))
        tiers = zip(exact, near, self.every_match(among, axis), strict=True)
        return [[own] if own >= 0 else alike or others for own, alike, others in tiers]

    def count(self, among: Sequence[str] | None, axis: Axis) -> int:
        """How many of the entities `among` has."""
        return sum(map(bool, self.every_match(among or (), axis)))


def listed_names(file: NameFile, count: int) -> Sequence[str] | None:
    """The names of a list, if it can be read so that it has `count` of them."""
    listed = of_length(name_readings(file), count, None)
    return listed.names if listed else None
