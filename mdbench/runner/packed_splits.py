"""A protocol's splits: checked, cleared of twins, and packed for keys and workers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdbench.core.arrays import Ints, Mask, digest, mask_of
from mdbench.core.dataset import Data
from mdbench.core.literature import Papers
from mdbench.core.protocol import Damage, Protocol, Split
from mdbench.core.twins import without_twins
from mdbench.core.validation import Cut
from mdbench.errors import InputError, MdbenchError, Skip
from mdbench.names.rules import grouped
from mdbench.runner.damage import DamagedTraining

MAX_SPLITS = 5_000
MAX_SPLIT_BYTES = 1_000_000_000

_Scored = Iterator[tuple[Split, Split | None]]
"""Each split as it is scored and, if that is with twins, what it is without them."""


@dataclass(frozen=True, eq=False)
class PackedSplit:
    """A split as sorted cell numbers and bits, so that thousands of them fit in memory."""

    name: str
    shape: tuple[int, int]
    train_cells: Ints
    test_cells: Ints
    candidate_bits: NDArray[np.uint8]
    candidate_digest: str
    """Boards are compared by it, so how it is made must never change."""
    asked_mirnas: Mask
    asked_diseases: Mask
    view_digest: str
    """Of all that a fit depends on. Splits that differ only in what is scored share it."""
    one_at_a_time: bool
    negative_ratio: float
    dropped: int
    twins: int
    """How many held-out pairs training has under another name."""
    papers: Papers
    validation: PackedSplit | None
    without_twins: PackedSplit | None = None
    """For a fixed split that scores twins, the rest of it, which may hold nothing to rank."""

    @cached_property
    def digest(self) -> str:
        flags = (self.one_at_a_time, float(self.negative_ratio))
        return digest(self.view_digest, self.test_cells, self.candidate_digest, flags)

    @property
    def is_tested(self) -> bool:
        """False for the split of `predict` and `mdbench.fit`, which is all training."""
        return bool(len(self.test_cells))

    @property
    def untested_cut(self) -> Cut:
        """A fit that no test follows is a forecast, if it has the data's papers."""
        return "pairs" if self.papers.training is None else "latest"

    def known(self) -> Mask:
        known = np.zeros(self.shape, dtype=bool)
        known.flat[self.train_cells] = True
        return known

    def test(self) -> Ints:
        return np.column_stack(np.divmod(self.test_cells.astype(np.int64), self.shape[1]))

    def candidates(self) -> Mask:
        cells = self.shape[0] * self.shape[1]
        return np.unpackbits(self.candidate_bits, count=cells).view(bool).reshape(self.shape)

    def queries(self) -> Mask:
        """The pairs that the model is asked to score."""
        queries = np.outer(self.asked_mirnas, self.asked_diseases)
        queries.flat[self.train_cells] = False
        return queries


def splits_of(protocol: Protocol, data: Data, suite_seed: int) -> list[Split]:
    """The splits that a run with this seed uses, of data that need not have been loaded."""
    return [
        split for split, _ in _within_limits(protocol, _cut(protocol, grouped(data), suite_seed))
    ]


def packed_splits(protocol: Protocol, data: Data, suite_seed: int) -> list[PackedSplit]:
    return [packed for _, packed in _within_limits(protocol, _cut(protocol, data, suite_seed))]


def repacked(protocol: Protocol, splits: Iterable[Split], data: Data) -> list[PackedSplit]:
    """Splits that `protocol` made in an earlier run, checked as its new ones are."""
    return [packed for _, packed in _within_limits(protocol, _scored(protocol, splits, data))]


def untested_split(data: Data, known: Mask, whole_papers: bool) -> PackedSplit:
    """`whole_papers` says that no gap in a paper's table would tell of a pair not in `known`."""
    papers = Papers(data.pmids if whole_papers and len(data.pmids) else None)
    nothing = np.empty((0, 2), dtype=np.int64)
    return _pack(Split("", np.argwhere(known), nothing, ~known, papers=papers), None)


def share_with_common_paper(data: Data, splits: Sequence[PackedSplit]) -> float:
    """Of all the held-out pairs, those that a paper reports which also reports a training pair."""
    paper = np.unique(data.reports[:, 0], return_inverse=True)[1]
    cells = np.ravel_multi_index(tuple(data.reports[:, 1:].T), data.shape)
    has_several = np.bincount(paper) > 1
    shared = 0
    for split in splits:
        # In leave-one-out, every other pair is trained on.
        in_training = has_several
        if not split.one_at_a_time:
            in_training = np.bincount(paper, split.known().ravel()[cells]) > 0
        shared += int(np.isin(split.test_cells, cells[in_training[paper]], kind="table").sum())
    return shared / sum(len(split.test_cells) for split in splits)


def _cut(protocol: Protocol, data: Data, seed: int) -> _Scored:
    damage, grid = protocol.training_damage, protocol.damage_on_grid
    for split, cleared in _scored(protocol, protocol.splits(data, seed), data):
        if {damage, *grid} == {Damage()}:
            yield split, cleared
        else:
            training = DamagedTraining(split, data, seed, damage, grid)
            yield training.applied_to(split), cleared and training.applied_to(cleared)


def _within_limits(protocol: Protocol, scored: _Scored) -> Iterator[tuple[Split, PackedSplit]]:
    size = 0
    previous: PackedSplit | None = None
    for count, (split, cleared) in enumerate(scored, 1):
        packed = _pack(split, previous)
        if cleared is not None:
            rest = _pack(cleared, previous.without_twins if previous else None)
            packed = replace(packed, without_twins=replace(rest, view_digest=packed.view_digest))
        size += packed.train_cells.nbytes
        if previous is None or packed.candidate_bits is not previous.candidate_bits:
            size += packed.candidate_bits.nbytes
        if count > MAX_SPLITS or size > MAX_SPLIT_BYTES:
            raise _too_many(protocol)
        previous = packed
        yield split, packed


def _scored(protocol: Protocol, splits: Iterable[Split], data: Data) -> _Scored:
    # A split whose held-out pairs are all twins is not run, but they must still be counted. They
    # are added to the last split that is run, so each is yielded only when the next is known.
    waiting: Split | None = None
    twins = dropped = 0
    for split in _checked(protocol, splits, data):
        cleared = without_twins(split, data)
        if split.fixed:
            yield replace(split, twins=cleared.twins), None if cleared is split else cleared
        elif cleared.rankable:
            if waiting is not None:
                yield waiting, None
            waiting = cleared
        else:
            twins += cleared.twins
            dropped += cleared.dropped + len(cleared.test)
    if waiting is not None:
        yield replace(waiting, twins=waiting.twins + twins, dropped=waiting.dropped + dropped), None
    elif twins or dropped:
        raise Skip(
            f"protocol '{protocol.name}' leaves nothing to rank: its held-out pairs or its "
            "candidates are all known pairs under other names"
        )


def _checked(protocol: Protocol, splits: Iterable[Split], data: Data) -> Iterator[Split]:
    names: set[str] = set()
    for split in splits:
        if fault := _fault(split, data.shape, names) or _inner_fault(split, data):
            raise MdbenchError(f"Split '{split.name}' of protocol '{protocol.name}' {fault}.")
        names.add(split.name)
        if len(names) > MAX_SPLITS:
            raise _too_many(protocol)
        yield split
    if not names:
        raise Skip(f"protocol '{protocol.name}' gives no split of this dataset")


def _fault(split: Split, shape: tuple[int, int], names: set[str]) -> str:
    if split.name in names:
        return "has the name of an earlier one"
    for what, mask in (("candidate", split.candidates), ("query", split.queries)):
        if mask is not None and (mask.shape != shape or mask.dtype != bool):
            return f"needs a boolean {what} mask of shape {shape}"
    # A protocol that clears twins itself, before it samples, may be left with nothing.
    emptied = not split.fixed and split.queries is not None and (split.twins or len(split.test))
    if not split.rankable and not emptied:
        return "has no held-out pair or no candidate"
    cells = _cells(np.concatenate([split.train, split.test]), shape)
    if (cells[1:] == cells[:-1]).any():
        return "lists a pair twice, or both trains and tests on it"
    if split.candidates.flat[cells].any():
        return "has a training or held-out pair among its candidates"
    if split.queries is not None:
        asked = split.queries[split.test[:, 0], split.test[:, 1]]
        if not asked.all() or (split.candidates & ~split.queries).any():
            return "has a held-out pair or a candidate that is not among its queries"
    return ""


def _inner_fault(split: Split, data: Data) -> str:
    if split.papers.training is None and split.validation is None:
        return ""
    known = mask_of(split.train, data.shape)
    if split.papers.training is not None:
        reports = data.reports[np.isin(data.reports[:, 0], split.papers.training)]
        if not known[reports[:, 1], reports[:, 2]].all():
            return "has a training paper with a pair that is not trained on, which would betray it"
    if split.validation and not known[tuple(split.validation.test.T)].all():
        return "has validation pairs that are not among its training pairs"
    return ""


def _too_many(protocol: Protocol) -> InputError:
    return InputError(
        f"Protocol '{protocol.name}' is past the limit of {MAX_SPLITS:,} splits or "
        f"{MAX_SPLIT_BYTES / 1e9:g} GB of them. Use fewer folds or repeats, or a sample."
    )


def _cells(pairs: Ints, shape: tuple[int, int]) -> Ints:
    return np.asarray(np.sort(np.ravel_multi_index(tuple(pairs.T), shape).astype(np.int32)))


def _pack(split: Split, previous: PackedSplit | None) -> PackedSplit:
    """Candidates that are the same as those of `previous` share its memory."""
    rows, columns = split.candidates.shape
    train, test = _cells(split.train, (rows, columns)), _cells(split.test, (rows, columns))
    bits = np.packbits(split.candidates)
    if previous and np.array_equal(bits, previous.candidate_bits):
        bits, bits_digest = previous.candidate_bits, previous.candidate_digest
    else:
        bits_digest = digest(bits)
    queries = split.asked()
    mirnas, diseases = np.any(queries, axis=1), np.any(queries, axis=0)
    inner = _pack(split.validation, None) if split.validation else None
    return PackedSplit(
        name=split.name,
        shape=(rows, columns),
        train_cells=train,
        test_cells=test,
        candidate_bits=bits,
        candidate_digest=bits_digest,
        asked_mirnas=np.asarray(mirnas),
        asked_diseases=np.asarray(diseases),
        view_digest=digest(
            digest(train, mirnas, diseases, test if split.one_at_a_time else None),
            *_papers_parts(split.papers),
            inner and inner.digest,
        ),
        one_at_a_time=split.one_at_a_time,
        negative_ratio=split.negative_ratio,
        dropped=split.dropped,
        twins=split.twins,
        papers=split.papers,
        validation=inner,
    )


def _papers_parts(papers: Papers) -> list[object]:
    listed = (papers.training, papers.outside)
    return [
        *(each is not None and np.unique(each).astype(np.int64) for each in listed),
        int(papers.last),
        papers.made_up,
    ]
