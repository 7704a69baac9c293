"""A protocol's splits: checked, and packed for keys and workers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdbench.core.arrays import Ints, Mask, digest
from mdbench.core.dataset import Data
from mdbench.core.protocol import Protocol, Split
from mdbench.errors import InputError, MdbenchError, Skip

MAX_SPLITS = 5_000
MAX_SPLIT_BYTES = 1_000_000_000


def splits_of(protocol: Protocol, data: Data, suite_seed: int) -> list[Split]:
    """The splits that a run with this seed uses."""
    return [split for split, _ in _checked(protocol, data, suite_seed)]


@dataclass(frozen=True, eq=False)
class PackedSplit:
    """A split as sorted cell numbers and bits, so that thousands of them fit in memory."""

    name: str
    shape: tuple[int, int]
    train_cells: Ints
    test_cells: Ints
    candidate_bits: NDArray[np.uint8]
    candidate_digest: str
    one_at_a_time: bool
    negative_ratio: float
    dropped: int

    @cached_property
    def digest(self) -> str:
        flags = (self.one_at_a_time, float(self.negative_ratio))
        return digest(self.train_cells, self.test_cells, self.candidate_digest, flags)

    def known(self) -> Mask:
        known = np.zeros(self.shape, dtype=bool)
        known.flat[self.train_cells] = True
        return known

    def test(self) -> Ints:
        return np.column_stack(np.divmod(self.test_cells.astype(np.int64), self.shape[1]))

    def candidates(self) -> Mask:
        cells = self.shape[0] * self.shape[1]
        return np.unpackbits(self.candidate_bits, count=cells).view(bool).reshape(self.shape)


def packed_splits(protocol: Protocol, data: Data, suite_seed: int) -> list[PackedSplit]:
    return [packed for _, packed in _checked(protocol, data, suite_seed)]


def _checked(protocol: Protocol, data: Data, seed: int) -> Iterator[tuple[Split, PackedSplit]]:
    names: set[str] = set()
    size = 0
    previous: PackedSplit | None = None
    for split in protocol.splits(data, seed):
        packed = _pack(split, data.shape, previous)
        if fault := _fault(split, packed, names):
            raise MdbenchError(f"Split '{split.name}' of protocol '{protocol.name}' {fault}.")
        names.add(split.name)
        size += packed.train_cells.nbytes
        if previous is None or packed.candidate_bits is not previous.candidate_bits:
            size += packed.candidate_bits.nbytes
        if len(names) > MAX_SPLITS or size > MAX_SPLIT_BYTES:
            raise InputError(
                f"Protocol '{protocol.name}' is past the limit of {MAX_SPLITS:,} splits or "
                f"{MAX_SPLIT_BYTES / 1e9:g} GB of them. Use fewer folds or repeats, or a sample."
            )
        previous = packed
        yield split, packed
    if not names:
        raise Skip(f"protocol '{protocol.name}' gives no split of this dataset")


def _pack(split: Split, shape: tuple[int, int], previous: PackedSplit | None) -> PackedSplit:
    def cells(pairs: Ints) -> Ints:
        return np.sort(np.ravel_multi_index(tuple(pairs.T), shape).astype(np.int32))

    bits = np.packbits(split.candidates)
    if previous and np.array_equal(bits, previous.candidate_bits):
        bits, bits_digest = previous.candidate_bits, previous.candidate_digest
    else:
        bits_digest = digest(bits)
    return PackedSplit(
        split.name,
        shape,
        cells(split.train),
        cells(split.test),
        bits,
        bits_digest,
        split.one_at_a_time,
        split.negative_ratio,
        split.dropped,
    )


def _fault(split: Split, packed: PackedSplit, names: set[str]) -> str:
    if split.name in names:
        return "has the name of an earlier one"
    if split.candidates.shape != packed.shape or split.candidates.dtype != bool:
        return f"needs a boolean candidate mask of shape {packed.shape}"
    if not len(split.test) or not packed.candidate_bits.any():
        return "has no held-out pair or no candidate"
    cells = np.sort(np.concatenate([packed.train_cells, packed.test_cells]))
    if (cells[1:] == cells[:-1]).any():
        return "lists a pair twice, or both trains and tests on it"
    if split.candidates.flat[cells].any():
        return "has a training or held-out pair among its candidates"
    return ""
