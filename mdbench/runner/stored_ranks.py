"""Ranks as the arrays of a record."""

from collections.abc import Mapping

import numpy as np

from mdbench.core.archive import json_array, json_of
from mdbench.core.arrays import Array, Ints
from mdbench.core.calls import Calls
from mdbench.core.ranks import Counts, Ranks

_COLUMNS = ("mirna", "disease", "mirna_degree", "disease_degree")
_LISTS = ("overall", "in_disease", "in_mirna", "warm", "matched")
_SCALARS = ("known_pairs", "training_density", "negative_ratio", "pooled", "calls")


def ranks_to_arrays(ranks: Ranks) -> dict[str, Array]:
    columns = [getattr(ranks, name) for name in _COLUMNS]
    columns += [column for name in _LISTS for column in getattr(ranks, name)]
    counts = np.array(columns)
    # Most columns need half the bytes of the few that count the whole matrix.
    wide = counts.max(axis=1, initial=0) > np.iinfo(np.uint16).max
    scalars = {name: getattr(ranks, name) for name in _SCALARS} | {"wide": wide.tolist()}
    return {
        "scalars": json_array(scalars),
        "counts": counts[~wide].astype(np.uint16),
        "wide_counts": counts[wide].astype(np.uint32),
        "score": ranks.score,
        **({} if ranks.rivals is None else {"rivals": _narrow(ranks.rivals)}),
        **({} if ranks.matched_rivals is None else {"matched_rivals": ranks.matched_rivals}),
    }


def ranks_from_arrays(arrays: Mapping[str, Array]) -> Ranks:
    fields = json_of(arrays["scalars"])
    narrow, wide = (iter(arrays[name].astype(np.int64)) for name in ("counts", "wide_counts"))
    columns = (next(wide if is_wide else narrow) for is_wide in fields.pop("wide"))
    fields |= {name: next(columns) for name in _COLUMNS}
    fields |= {name: Counts(next(columns), next(columns), next(columns)) for name in _LISTS}
    fields |= {name: arrays.get(name) for name in ("rivals", "matched_rivals")}
    fields["calls"] = {
        rule: each if isinstance(each, str) else Calls(*each)
        for rule, each in fields["calls"].items()
    }
    return Ranks(score=arrays["score"], **fields)


def _narrow(counts: Ints) -> Array:
    return counts.astype(np.min_scalar_type(counts.max()))
