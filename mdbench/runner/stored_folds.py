"""A protocol's splits as a board stores them, so that a join needs no random generator."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mdbench.core.arrays import Ints, Mask, digest
from mdbench.core.board import Folds, Numbers, StoredSplit
from mdbench.core.dataset import Data
from mdbench.core.literature import Papers
from mdbench.core.protocol import Split
from mdbench.core.twins import with_twins
from mdbench.runner.packed_splits import PackedSplit

_TRAINED, _HELD_OUT = 1, 2


class FoldNumbers:
    """Tells the splits of `data` by the places of its pairs, and back."""

    def __init__(self, data: Data) -> None:
        self._data, self._cells = data, np.flatnonzero(data.known)

    @cached_property
    def data_digest(self) -> str:
        data = self._data
        return _lasting_digest(self._cells, data.reports, names=[data.mirnas, data.diseases])

    def folds(self, dataset: str, protocol: str, splits: Sequence[PackedSplit]) -> Folds:
        candidates = digest([split.candidate_digest for split in splits])
        return Folds(
            dataset=dataset,
            protocol=protocol,
            digests={
                "data": self.data_digest,
                "splits": digest(list(map(_split_digest, splits))),
                "candidates": candidates,
            },
            splits=list(map(self._stored, splits)) if all(map(self._is_own, splits)) else [],
        )

    def splits(self, folds: Folds) -> Iterator[Split]:
        data = self._data
        for stored in folds.splits:
            roles, asked = stored.roles.read(), stored.asked.read().astype(bool)
            queries = np.outer(*np.split(asked, [len(data.mirnas)]))
            candidates = np.zeros(data.shape, dtype=bool)
            candidates.flat[stored.cells.read().cumsum()] = True
            train = np.concatenate([self._cells[roles == _TRAINED], stored.false_pairs.read()])
            papers = data.pmids[stored.papers.read().astype(bool)] if stored.papers else None
            made_up = stored.made_up_papers.read().reshape(-1, 3)
            yield Split(
                stored.name,
                self._pairs(train),
                self._pairs(self._cells[roles == _HELD_OUT]),
                candidates if stored.is_sample else candidates ^ (queries & self._unknown),
                one_at_a_time=stored.one_at_a_time,
                negative_ratio=stored.negative_ratio,
                dropped=stored.dropped,
                queries=queries,
                twins=stored.twins,
                papers=Papers(papers, last=stored.last_paper, made_up=made_up),
            )

    @cached_property
    def _unknown(self) -> Mask:
        data = self._data
        return ~with_twins(data.known, data.mirna_groups, data.disease_groups)

    def _is_own(self, split: PackedSplit) -> bool:
        """Whether it holds out only the dataset's pairs and papers, and was not fixed elsewhere."""
        has_more = split.validation or split.without_twins or len(split.papers.outside)
        return not has_more and bool(self._data.known.flat[split.test_cells].all())

    def _stored(self, split: PackedSplit) -> StoredSplit:
        data, papers, cells = self._data, split.papers, split.candidates()
        roles = np.zeros(data.known.size, dtype=np.int8)
        roles[split.train_cells], roles[split.test_cells] = _TRAINED, _HELD_OUT
        # The gaps among all candidates would be the known pairs, so they are never stored whole.
        if not split.negative_ratio:
            cells = cells ^ (np.outer(split.asked_mirnas, split.asked_diseases) & self._unknown)
        trained = None if papers.training is None else np.isin(data.pmids, papers.training)
        return StoredSplit(
            name=split.name,
            roles=Numbers.of(roles[self._cells]),
            papers=None if trained is None else Numbers.of(trained),
            last_paper=int(papers.last),
            asked=Numbers.of(np.concatenate([split.asked_mirnas, split.asked_diseases])),
            cells=Numbers.of(np.diff(np.flatnonzero(cells), prepend=0)),
            is_sample=bool(split.negative_ratio),
            false_pairs=Numbers.of(split.train_cells[~data.known.flat[split.train_cells]]),
            made_up_papers=Numbers.of(papers.made_up),
            one_at_a_time=split.one_at_a_time,
            negative_ratio=split.negative_ratio,
            dropped=split.dropped,
            twins=split.twins,
        )

    def _pairs(self, cells: Ints) -> Ints:
        return np.column_stack(np.divmod(cells, self._data.shape[1]))


def _split_digest(split: PackedSplit) -> str:
    papers = split.papers
    training = np.unique([-1] if papers.training is None else papers.training)
    parts = split.train_cells, split.test_cells, training, papers.made_up
    inner = split.validation and _split_digest(split.validation)
    return _lasting_digest(*parts, names=[split.name, split.one_at_a_time, inner])


def _lasting_digest(*numbers: Ints, names: object) -> str:
    """Boards are compared by these, so what goes into one must never change."""
    return digest(*(each.astype("<i8") for each in numbers), names)
