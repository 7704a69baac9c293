"""A record as compressed bytes: a line of JSON, and then its arrays."""

import json
import math
import zlib

import numpy as np

from mdbench.core.arrays import Array, digest
from mdbench.core.calls import Calls
from mdbench.core.ranks import Counts, Ranks
from mdbench.runner.record import Record

_COLUMNS = ("mirna", "disease", "mirna_degree", "disease_degree")
_LISTS = ("overall", "in_disease", "in_mirna", "warm", "matched")
_SCALARS = ("shape", "known_pairs", "training_density", "negative_ratio", "pooled", "calls")
_TOLD = ("seconds", "way", "tuned", "validated_on", "history")


def pack_record(record: Record) -> bytes:
    arrays = _arrays(record.ranks)
    heading = {
        "record": {name: getattr(record, name) for name in _TOLD},
        "ranks": _scalars(record.ranks),
        "arrays": {name: (array.dtype.str, array.shape) for name, array in arrays.items()},
    }
    parts = [json.dumps(heading).encode(), b"\n", *map(_by_significance, arrays.values())]
    return zlib.compress(b"".join(parts), level=1)


def unpack_record(packed: bytes) -> Record:
    line, _, body = zlib.decompress(packed).partition(b"\n")
    heading, start, arrays = json.loads(line), 0, {}
    for name, (dtype, shape) in heading["arrays"].items():
        size = math.prod(shape) * np.dtype(dtype).itemsize
        arrays[name] = _from_bytes(np.frombuffer(body, np.uint8, size, start), dtype, shape)
        start += size
    columns = iter(arrays.pop("counts").astype(np.int64))
    fields = heading["ranks"] | {"score": arrays.pop("score"), "candidate_sums": arrays}
    fields |= {name: next(columns) for name in _COLUMNS}
    fields |= {name: Counts(next(columns), next(columns), next(columns)) for name in _LISTS}
    fields["shape"] = tuple(fields["shape"])
    fields["calls"] = {
        rule: each if isinstance(each, str) else Calls(*each)
        for rule, each in fields["calls"].items()
    }
    return Record(Ranks(**fields), **heading["record"])


def ranks_digest(ranks: Ranks) -> str:
    return digest(json.dumps(_scalars(ranks)), *_arrays(ranks).values())


def _scalars(ranks: Ranks) -> dict[str, object]:
    return {name: getattr(ranks, name) for name in _SCALARS}


def _arrays(ranks: Ranks) -> dict[str, Array]:
    columns = [getattr(ranks, name) for name in _COLUMNS]
    columns += [column for name in _LISTS for column in getattr(ranks, name)]
    arrays = {"counts": np.array(columns, dtype=np.uint32), "score": ranks.score}
    return arrays | dict(ranks.candidate_sums)


def _by_significance(array: Array) -> bytes:
    """The first byte of every number, then the second, and so on, which compresses far better."""
    return np.ravel(array).view(np.uint8).reshape(-1, array.itemsize).T.tobytes()


def _from_bytes(content: Array, dtype: str, shape: list[int]) -> Array:
    by_number = np.stack(tuple(content.reshape(np.dtype(dtype).itemsize, -1)), axis=1)
    return by_number.view(dtype).reshape(shape)
