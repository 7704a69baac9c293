"""Matching names between files."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from mdbench.core.arrays import Ints

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u2010\u2011\u2013\u2014", "''----")


def case_key(name: str) -> str:
    """All of a name but its case, spacing, commas and typography."""
    return " ".join(name.translate(_TYPOGRAPHY).replace(",", " ").split()).casefold()


def plain_name(name: str) -> str:
    """A name without full-width letters or a closing full stop."""
    return unicodedata.normalize("NFKC", name).rstrip(". \u3002") or name


def name_key(name: str) -> str:
    """What two spellings of a name share."""
    return case_key(plain_name(name))


def positions(names: Sequence[str], among: Sequence[str]) -> Ints:
    """Where each of `names` is in `among`, or -1. An exact spelling wins over `name_key`."""
    # Lists that agree throughout match by place, which tells twin names apart.
    if len(names) == len(among) and list(map(str.split, names)) == list(map(str.split, among)):
        return np.arange(len(names))
    backwards = list(enumerate(among))[::-1]
    exact = {name: index for index, name in backwards}
    loose = {name_key(name): index for index, name in backwards}
    found = {name: exact.get(name, loose.get(name_key(name), -1)) for name in set(names)}
    return np.array([found[name] for name in names], dtype=np.int64)
