"""Ranks as the arrays of a record."""

import json
from collections.abc import Mapping

import numpy as np

from mdbench.core.arrays import Array
from mdbench.core.ranks import Counts, Ranks

_COLUMNS = ("mirna", "disease", "mirna_degree", "disease_degree")
_LISTS = ("overall", "in_disease", "in_mirna", "warm")
_SCALARS = ("known_pairs", "training_density", "negative_ratio", "pooled")


def ranks_to_arrays(ranks: Ranks) -> dict[str, Array]:
    columns = [getattr(ranks, name) for name in _COLUMNS]
    columns += [column for name in _LISTS for column in getattr(ranks, name)]
    scalars = {name: getattr(ranks, name) for name in _SCALARS}
    return {
        "scalars": np.frombuffer(json.dumps(scalars).encode(), np.uint8),
        "counts": np.array(columns, dtype=np.int32),
        "score": ranks.score,
    }


def ranks_from_arrays(arrays: Mapping[str, Array]) -> Ranks:
    columns = iter(arrays["counts"].astype(np.int64))
    fields = json.loads(arrays["scalars"].tobytes()) | {name: next(columns) for name in _COLUMNS}
    fields |= {name: Counts(next(columns), next(columns), next(columns)) for name in _LISTS}
    return Ranks(score=arrays["score"], **fields)
