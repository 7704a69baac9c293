"""The layout of `Ranks.rivals`: whose candidates stand ahead of the held-out pairs.

It is an array of VIEWS x (LEVELS + 1) x GROUPS. A view is a kind of list and a side, a level holds
the held-out pairs that stand about equally deep in their lists, and the last row counts all
candidates. Only the shares within a row have a meaning.
"""

from typing import Literal

import numpy as np

from mdbench.core.arrays import Ints
from mdbench.core.parts import Axis

ListKind = Literal["overall", "mirna", "disease", "matched"]

OWNERS: dict[ListKind, Axis] = {"mirna": "mirna", "disease": "disease", "matched": "disease"}
"""The side of which each list holds one entity only."""
VIEWS: list[tuple[ListKind, Axis]] = [
    ("overall", "mirna"),
    ("overall", "disease"),
    ("disease", "mirna"),
    ("mirna", "disease"),
]
LEVELS = 10
# Entities are dealt into groups, so that a record stays small however large the matrix.
GROUPS = 64
_DEPTHS = 4 ** np.arange(1, LEVELS)


def group_of(entities: Ints) -> Ints:
    return entities % GROUPS


def level_of(above: Ints, tied: Ints) -> Ints:
    return _DEPTHS.searchsorted(above + tied // 2, side="right")
