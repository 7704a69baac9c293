"""The simulated data that checks run on: small, easy to learn, with every sort of side data."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mdbench.core.arrays import Array, Ints
from mdbench.core.dataset import Data, Dataset, Side
from mdbench.side_files import all_side_data
from mdbench.suite.entries import DatasetEntry

_GROUPS = 4


class Sample(Dataset):
    """Pairs fall mostly within groups, which the side data reveal. Degrees are uneven."""

    name = "sample"
    simulated = True

    mirnas: int = 44
    diseases: int = 28

    def load(self) -> Data:
        rng = np.random.default_rng(0)
        rows, columns = self._groups()
        studied = np.outer(rng.uniform(0.3, 1, self.mirnas), rng.uniform(0.6, 1, self.diseases))
        known = rng.random(studied.shape) < studied * np.where(rows[:, None] == columns, 1.3, 0.08)
        everyone = np.arange(max(known.shape))
        known[everyone % self.mirnas, everyone % self.diseases] = True
        pairs = np.argwhere(known)
        reports = np.arange(len(pairs))
        return Data(
            tuple(f"hsa-mir-{index + 1}" for index in range(self.mirnas)),
            tuple(f"Disease {index + 1}" for index in range(self.diseases)),
            pairs,
            {"pair": reports, "pmid": rng.integers(15_000_000, 30_000_000, len(pairs))},
        )

    def side_data(self) -> Mapping[str, Side]:
        return {
            name: Side(partial(_constant, values), independent=True)
            for name, values in self.sides().items()
        }

    def _groups(self) -> tuple[Ints, Ints]:
        return np.arange(self.mirnas) % _GROUPS, np.arange(self.diseases) % _GROUPS

    def sides(self) -> dict[str, Array]:
        rng = np.random.default_rng(1)
        rows, columns = self._groups()

        def similarity(groups: Ints) -> Array:
            points = np.eye(_GROUPS)[groups] + rng.normal(0, 0.15, (len(groups), _GROUPS))
            return np.asarray(np.exp(-((points[:, None] - points) ** 2).sum(axis=2)))

        def levels(samples: Ints) -> Array:
            return np.asarray(rng.normal(6 + 3 * (rows[:, None] == samples), 1))

        stems = rng.choice(list("ACGU"), (_GROUPS, 22))[rows]
        letters = np.where(rng.random(stems.shape) < 0.15, "A", stems)
        data = self.load()
        sides = {
            "mirna-names": np.array(data.mirnas),
            "disease-names": np.array(data.diseases),
            "mirna-similarity": similarity(rows),
            "disease-similarity": similarity(columns),
            "semantic": similarity(columns),
            "mesh": np.array([f"C0{g + 1}.{100 + i % 3}.{100 + i}" for i, g in enumerate(columns)]),
            "disease-text": np.array([f"A disorder of organ {group}." for group in columns]),
            "sequence": np.array(["".join(row) for row in letters]),
            "family": np.array([f"family-{group}" for group in rows]),
            "cluster": np.array([f"cluster-{i % (2 * _GROUPS)}" for i in range(self.mirnas)]),
            "targets": np.array([f"G{group};H{i % 12};K{i}" for i, group in enumerate(rows)]),
            "expression": levels(np.arange(17) % _GROUPS),
            "cohort-expression": levels(columns),
        }
        # Real side data has gaps, so the last entity is unknown to most of it.
        for name in ("mesh", "disease-text", "sequence", "family", "cluster", "targets"):
            sides[name][-1] = ""
        for name in ("semantic", "expression", "cohort-expression"):
            sides[name][-1] = np.nan
        sides["semantic"][:, -1] = sides["cohort-expression"][:, -1] = np.nan
        return sides


class WithSomeSideData(Dataset):
    """Another dataset, with only some of its side data."""

    name = "stripped"

    inner: DatasetEntry
    kept: tuple[str, ...]

    def load(self) -> Data:
        return self.inner.load()

    def side_data(self) -> Mapping[str, Side]:
        sides = all_side_data(self.inner).items()
        return {name: side for name, side in sides if name in self.kept}


def _constant(values: Array, data: Data) -> Array:
    return values


TINY = Sample(mirnas=5, diseases=6)
