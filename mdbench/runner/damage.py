"""`keep` and `noise`: a split with fewer or wrong training pairs, and the same held-out pairs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Ints, Mask, derive_seed, mask_of
from mdbench.core.dataset import Data
from mdbench.core.literature import Papers
from mdbench.core.protocol import Damage, Split
from mdbench.core.twins import with_twins
from mdbench.errors import InputError, Skip


class DamagedTraining:
    """The training side of one split under `damage`. `grid` has the other points of its curve."""

    def __init__(
        self, split: Split, data: Data, seed: int, damage: Damage, grid: Sequence[Damage]
    ) -> None:
        if split.one_at_a_time:
            raise InputError(
                "`keep` and `noise` need a protocol that fits once a split. Leave-one-out fits "
                "once a pair, so use `kfold`."
            )
        self._split, self._data, self._seed = split, data, seed
        self._train = mask_of(split.train, data.shape)
        self._kept, papers = self._keeping(damage.keep)
        self._false = self._false_pairs(self._kept, damage.noise)
        self._papers = self._with_made_up(papers)
        # Less noise takes the first of the same false pairs, so the most noise covers the rest.
        most_noise = {each.keep: each.noise for each in sorted(grid, key=lambda each: each.noise)}
        on_curve = [
            self._false_pairs(self._keeping(keep)[0], noise) for keep, noise in most_noise.items()
        ]
        self._never_candidates = self._with_twins(np.concatenate([self._false, *on_curve]))

    def applied_to(self, split: Split) -> Split:
        """`split` is the one that was given, or that one without its twins."""
        return replace(
            split,
            train=np.concatenate([np.argwhere(self._kept), self._false]),
            candidates=split.candidates & ~self._never_candidates,
            queries=split.asked(),
            papers=self._papers,
            validation=split.validation and self._what_is_left_of(split.validation),
        )

    def _draws(self, purpose: str, count: int) -> Ints:
        # NumPy promises that this stream never changes, which it does not of a `Generator`.
        stream = np.random.PCG64(derive_seed(self._seed, purpose, self._split.name))
        return np.asarray(stream.random_raw(count))

    def _some(self, items: Ints, share: float, purpose: str) -> Ints:
        """A smaller share gives the first of the same items."""
        order = np.argsort(self._draws(purpose, len(items)), kind="stable")
        return items[order[: max(round(share * len(items)), 1)]]

    def _keeping(self, share: float) -> tuple[Mask, Papers]:
        """Whole papers are dropped where the split has them. Any other pair is dropped alone."""
        papers, shape = self._split.papers, self._data.shape
        loose, kept = self._train, np.zeros(shape, dtype=bool)
        if papers.training is not None:
            training = np.sort(self._some(np.unique(papers.training), share, "papers"))
            loose, kept = loose & ~self._reported(papers.training), self._reported(training)
            papers = replace(papers, training=training)
        return kept | mask_of(self._some(np.argwhere(loose), share, "pairs"), shape), papers

    def _reported(self, papers: Ints) -> Mask:
        reports = self._data.reports
        return mask_of(reports[np.isin(reports[:, 0], papers), 1:], self._data.shape)

    def _false_pairs(self, kept: Mask, noise: float) -> Ints:
        split, count = self._split, round(noise * np.count_nonzero(kept))
        if not count:
            return np.empty((0, 2), dtype=np.int64)
        true = self._with_twins(np.concatenate([self._data.pairs, split.train, split.test]))
        free = np.outer(kept.any(axis=1), kept.any(axis=0)) & ~true
        if split.negative_ratio:  # A sample of negatives keeps its size.
            free &= ~self._with_twins(np.argwhere(split.candidates))
        cells = np.flatnonzero(free)
        if 2 * count > len(cells):
            raise Skip(f"`noise: {noise:g}` would take over half of the unknown pairs")
        first = np.argpartition(draws := self._draws("noise", free.size)[cells], count)[:count]
        return np.column_stack(np.divmod(cells[first[draws[first].argsort()]], free.shape[1]))

    def _with_made_up(self, papers: Papers) -> Papers:
        """Each false pair gets a paper of its own, just after a random training paper."""
        if papers.training is None or not len(papers.training):
            return papers
        follows = papers.training[self._draws("times", len(self._false)) % len(papers.training)]
        rows = np.column_stack([follows, self._false])
        return replace(papers, made_up=rows[np.argsort(follows, kind="stable")])

    def _what_is_left_of(self, validation: Split) -> Split | None:
        test = validation.test[self._kept[*validation.test.T]]
        train = np.argwhere(self._kept & ~mask_of(test, self._data.shape))
        return replace(validation, train=train, test=test) if len(test) else None

    def _with_twins(self, pairs: Ints) -> Mask:
        data = self._data
        return with_twins(mask_of(pairs, data.shape), data.mirna_groups, data.disease_groups)
