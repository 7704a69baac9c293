"""Finding the names that a user typed among a dataset's."""

import difflib
import re
from collections.abc import Sequence

from mdbench.core.dataset import Data
from mdbench.core.nouns import Nouns
from mdbench.core.parts import Axis
from mdbench.errors import InputError
from mdbench.names.rules import closest, entity_key

MAX_NAME = 500
_MISSPELT = 0.85
"""A name that is so like another is taken for a slip."""


def matches(typed: str, names: Sequence[str], noun: str) -> list[int]:
    """Indices of those of `names` that `typed` can stand for."""
    if not 0 < len(typed.strip()) <= MAX_NAME:
        raise InputError(f"Give each {noun} a name of 1 to {MAX_NAME} characters.")
    return closest([typed], names, noun)[0]


def find_name(typed: str, names: Sequence[str], axis: Axis, place: str) -> int:
    """The index that `typed` stands for. A miss names `place` and offers the nearest names."""
    noun = Nouns().of(axis)
    found = matches(typed, names, noun)
    if len({entity_key(names[index], noun) for index in found}) != 1:
        raise _miss(typed, names, found, noun, place)
    return found[0]


def entities(typed: str, data: Data, axis: Axis) -> list[int]:
    """The entities that `typed` can stand for, by their names or by those that loading replaced."""
    own, former = data.names(axis), data.former_names(axis)
    owners = [*range(len(own)), *former.values()]
    found = matches(typed, [*own, *former], data.nouns.of(axis))
    return list(dict.fromkeys(owners[index] for index in found))


def find_entity(typed: str, data: Data, axis: Axis, place: str) -> int:
    """`find_name` for a dataset. Of several names for one entity, the one with most pairs wins."""
    found = entities(typed, data, axis)
    if len(set(data.groups(axis)[found])) != 1:
        raise _miss(typed, data.names(axis), found, data.nouns.of(axis), place)
    return found[int(data.degrees(axis)[found].argmax())]


def _miss(
    typed: str, names: Sequence[str], found: Sequence[int], noun: str, place: str
) -> InputError:
    nearest = [names[index] for index in found] or _nearest(typed, names, noun)
    offers = " or ".join(f"'{name}'" for name in nearest)
    remedy = f"Did you mean {offers}?" if nearest else f"Its names look like '{names[0]}'."
    return InputError(f"{place} has no {noun} '{typed}'. {remedy}")


def misspelt(typed: str, names: Sequence[str], noun: str) -> list[str]:
    """The names of which `typed` looks like a misspelling. None if it is one of them."""
    keys = {entity_key(name, noun): name.strip() for name in names}
    own = entity_key(typed, noun)
    near = [] if own in keys else difflib.get_close_matches(own, keys, cutoff=_MISSPELT)
    return [keys[key] for key in near]


def _nearest(typed: str, names: Sequence[str], noun: str, count: int = 3) -> list[str]:
    """Likely meanings, counting a shared rare word ("breast") above a common one ("cancer")."""

    def words(name: str) -> list[str]:
        return re.findall(r"\w+", entity_key(name, noun))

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
