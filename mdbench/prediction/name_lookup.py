"""Finding the names that a user typed among a dataset's."""

import difflib
import re
from collections.abc import Sequence

from mdbench.core.dataset import Data
from mdbench.core.parts import Axis
from mdbench.errors import InputError
from mdbench.host.registry import name_rules

MAX_NAME = 500
NOUNS: dict[Axis, str] = {"mirna": "miRNA", "disease": "disease"}


def other_axis(axis: Axis) -> Axis:
    return "mirna" if axis == "disease" else "disease"


def matches(typed: str, names: Sequence[str], axis: Axis) -> list[int]:
    """Indices of those of `names` that `typed` can stand for."""
    if not 0 < len(typed.strip()) <= MAX_NAME:
        raise InputError(f"Give each {NOUNS[axis]} a name of 1 to {MAX_NAME} characters.")
    return name_rules().matches(typed, names, axis)


def find_name(typed: str, names: Sequence[str], axis: Axis, place: str) -> int:
    """The index that `typed` stands for. A miss names `place` and offers the nearest names."""
    found = matches(typed, names, axis)
    if len({name_rules().key(names[index], axis) for index in found}) != 1:
        raise _miss(typed, names, found, axis, place)
    return found[0]


def entities(typed: str, data: Data, axis: Axis) -> list[int]:
    """The entities that `typed` can stand for, by their names or by those that loading replaced."""
    own, former = data.names(axis), data.former_names(axis)
    owners = [*range(len(own)), *former.values()]
    found = matches(typed, [*own, *former], axis)
    return list(dict.fromkeys(owners[index] for index in found))


def find_entity(typed: str, data: Data, axis: Axis, place: str) -> int:
    """`find_name` for a dataset. Of several names for one entity, the one with most pairs wins."""
    found = entities(typed, data, axis)
    if len(set(data.groups(axis)[found])) != 1:
        raise _miss(typed, data.names(axis), found, axis, place)
    return found[int(data.degrees(axis)[found].argmax())]


def _miss(
    typed: str, names: Sequence[str], found: Sequence[int], axis: Axis, place: str
) -> InputError:
    nearest = [names[index] for index in found] or _nearest(typed, names, axis)
    offers = " or ".join(f"'{name}'" for name in nearest)
    remedy = f"Did you mean {offers}?" if nearest else f"Its names look like '{names[0]}'."
    return InputError(f"{place} has no {NOUNS[axis]} '{typed}'. {remedy}")


def _nearest(typed: str, names: Sequence[str], axis: Axis, count: int = 3) -> list[str]:
    """Likely meanings, counting a shared rare word ("breast") above a common one ("cancer")."""

    def words(name: str) -> list[str]:
        return re.findall(r"\w+", name_rules().key(name, axis))

    wanted = words(typed)
    words_of = {name.strip(): words(name) for name in names}
    likeness = {
        name: difflib.SequenceMatcher(None, " ".join(wanted), " ".join(own)).ratio()
        for name, own in words_of.items()
    }
    for word in set(wanted):
        sharing = [name for name, own in words_of.items() if word in own]
        for name in sharing:
            likeness[name] += 0.6 / len(sharing) ** 0.25
    best = sorted(likeness, key=lambda name: -likeness[name])[:count]
    return [name for name in best if likeness[name] >= 0.6]
