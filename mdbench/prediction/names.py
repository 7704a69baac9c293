"""Finding the names that a user typed among a dataset's."""

import difflib
import re
from collections.abc import Sequence

import numpy as np

from mdbench.core.arrays import Ints
from mdbench.core.similarity import Axis
from mdbench.errors import InputError
from mdbench.tables import name_key

MAX_NAME = 500
NOUNS: dict[Axis, str] = {"mirna": "miRNA", "disease": "disease"}
_TUMOUR = re.compile(r"\b(?:cancer|tumou?r)s?\b", re.IGNORECASE)


def spelling(name: str) -> str:
    """What two copies of a name share. A dataset may list one twice, with a space or a mark."""
    return name_key(name).removesuffix(" [repeat]")


def representatives(names: Sequence[str], degrees: Ints) -> Ints:
    """For each entity, the one with most pairs among those that are spelt as it is."""
    chosen: dict[str, int] = {}
    for index in np.argsort(-degrees, kind="stable").tolist():
        chosen.setdefault(spelling(names[index]), index)
    return np.array([chosen[spelling(name)] for name in names])


def matches(typed: str, names: Sequence[str], axis: Axis) -> list[int]:
    """Indices of the names spelt as `typed` is, or else of those with the same words."""
    if not 0 < len(typed.strip()) <= MAX_NAME:
        raise InputError(f"Give each {NOUNS[axis]} a name of 1 to {MAX_NAME} characters.")
    plain, words = spelling(typed), _words(typed, axis)
    exact = [index for index, name in enumerate(names) if spelling(name) == plain]
    return exact or [index for index, name in enumerate(names) if _words(name, axis) == words != ""]


def find_name(typed: str, names: Sequence[str], axis: Axis, place: str) -> int:
    """The index that `typed` stands for. A miss names `place` and offers the nearest names."""
    found = matches(typed, names, axis)
    if len({spelling(names[index]) for index in found}) == 1:
        return found[0]
    nearest = [names[index] for index in found] or _nearest(typed, names, axis)
    offers = " or ".join(f"'{name}'" for name in nearest)
    remedy = f"Did you mean {offers}?" if nearest else f"Its names look like '{names[0]}'."
    raise InputError(f"{place} has no {NOUNS[axis]} '{typed}'. {remedy}")


def _words(name: str, axis: Axis) -> str:
    words = re.findall(r"[^\W_]+|[*+]", name.casefold())
    if axis == "disease":
        return " ".join(sorted(words))
    # Order tells miRNAs apart (mir-1-2 is not mir-2-1), but people leave the species out.
    return " ".join(words).removeprefix("hsa ")


def _nearest(typed: str, names: Sequence[str], axis: Axis, count: int = 3) -> list[str]:
    """Likely meanings, counting a shared rare word ("breast") above a common one ("cancer")."""

    def plain(name: str) -> str:
        return _words(_TUMOUR.sub("neoplasms", name), axis)

    wanted = plain(typed)
    words = {name.strip(): plain(name) for name in names}
    likeness = {
        name: difflib.SequenceMatcher(None, wanted, text).ratio() for name, text in words.items()
    }
    for word in set(wanted.split()):
        sharing = [name for name, text in words.items() if word in text.split()]
        for name in sharing:
            likeness[name] += 0.6 / len(sharing) ** 0.25
    best = sorted(likeness, key=lambda name: -likeness[name])[:count]
    return [name for name in best if likeness[name] >= 0.6]
