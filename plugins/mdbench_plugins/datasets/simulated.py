"""Made-up data of any size, for trying things out with no download."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from mdbench import Array, Axis, Data, Dataset, Floats, Ints, Side, check_size, derive_seed
from mdbench_plugins.numerics.mesh_trees import mean_semantic_similarity

DENSITY = 0.075
RANK = 6
SAMPLES = 40
GENES = 300
TARGETS_EACH = 12
SEQUENCE_LENGTH = 22
UNKNOWN_SHARE = 0.08


class _Latent(NamedTuple):
    """What lies behind both the pairs and the side data of one side."""

    groups: Ints
    """A row for each entity: its group, and its subgroup within that."""
    factors: Floats
    popularity: Floats


class Simulated(Dataset):
    """Simulated pairs and side data. Figures on it say nothing about real miRNAs.

    Each miRNA has a family and each disease a place in a tree, which set their latent factors.
    Pairs are drawn without replacement, by the factors' product and each entity's popularity.
    The side data follows the factors, never the pairs, and about 8% of each kind is unknown.
    """

    name = "simulated"
    title = "Simulated data"
    simulated = True

    mirnas: int = Field(200, ge=2)
    """The number of miRNAs."""
    diseases: int = Field(120, ge=2)
    """The number of diseases."""
    associations: int | None = Field(None, ge=1)
    """The number of known pairs. By default 7.5% of all pairs, and more in a tiny matrix."""
    seed: int = Field(0, ge=0)
    """Chooses the dataset. It is separate from the suite's seed, which chooses the splits."""

    @model_validator(mode="after")
    def _leaves_unknown_pairs(self) -> Self:
        if self._pair_count() >= (cells := self.mirnas * self.diseases):
            raise ValueError(f"associations must be fewer than mirnas x diseases, {cells:,}")
        return self

    def _pair_count(self) -> int:
        cells = self.mirnas * self.diseases
        fewest = min(self.mirnas + self.diseases, cells // 2)
        return self.associations or max(round(DENSITY * cells), fewest)

    def load(self) -> Data:
        check_size(self.mirnas, self.diseases)
        mirnas, diseases, count = self._mirnas(), self._diseases(), self._pair_count()
        rates = mirnas.factors @ diseases.factors.T
        rates += mirnas.popularity[:, None]
        rates += diseases.popularity
        # The first arrivals of a race with exponential waits are a weighted sample.
        waits = self._rng("pairs").standard_exponential(rates.shape, dtype=np.float32)
        waits /= np.exp(rates, out=rates)
        if count >= self.mirnas + self.diseases:  # As in a database, everything listed has a pair.
            first_diseases, first_mirnas = waits.argmin(axis=1), waits.argmin(axis=0)
            waits[np.arange(self.mirnas), first_diseases] = -1
            waits[first_mirnas, np.arange(self.diseases)] = -1
        cells = np.sort(np.argpartition(waits, count, axis=None)[:count])
        return Data(
            tuple(f"sim-mir-{number + 1}" for number in range(self.mirnas)),
            tuple(f"Disease {number + 1}" for number in range(self.diseases)),
            np.column_stack(np.divmod(cells, self.diseases)),
        )

    def side_data(self) -> Mapping[str, Side]:
        def side(make: Callable[[], Array], *axes: Axis | None) -> Side:
            return Side(lambda _: make(), independent=True, axes=axes)

        def semantic() -> Array:
            return mean_semantic_similarity(self._tree_numbers(), {})

        return {
            "semantic": side(semantic, "disease", "disease"),
            "mesh": side(self._tree_numbers, "disease"),
            "expression": side(self._expression, "mirna", None),
            "family": side(self._families, "mirna"),
            "cluster": side(self._clusters, "mirna"),
            "sequence": side(self._sequences, "mirna"),
            "targets": side(self._targets, "mirna"),
        }

    def _rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self.seed, purpose))

    def _mirnas(self) -> _Latent:
        return _draw_latent(self._rng("mirnas"), self.mirnas, groups=self.mirnas // 8 + 1)

    def _diseases(self) -> _Latent:
        return _draw_latent(self._rng("diseases"), self.diseases, int(self.diseases**0.4) + 1)

    def _with_gaps(self, purpose: str, values: Array) -> Array:
        order = self._rng(f"{purpose} gaps").permutation(len(values))
        values[order[: int(UNKNOWN_SHARE * len(values))]] = (
            "" if values.dtype.kind == "U" else np.nan
        )
        return values

    def _tree_numbers(self) -> Array:
        places = enumerate(self._diseases().groups + 1)
        numbers = [f"C{group:02}.{subgroup:03}.{leaf:03}" for leaf, (group, subgroup) in places]
        return self._with_gaps("mesh", np.array(numbers))

    def _families(self) -> Array:
        labels = [f"family-{family + 1}" for family, _ in self._mirnas().groups]
        return self._with_gaps("family", np.array(labels))

    def _clusters(self) -> Array:
        labels = [f"cluster-{family}-{part}" for family, part in self._mirnas().groups + 1]
        return self._with_gaps("cluster", np.array(labels))

    def _noisy_view(self, purpose: str, columns: int) -> Floats:
        """The miRNAs' factors, seen through random loadings and noise."""
        rng = self._rng(purpose)
        view: Floats = self._mirnas().factors @ rng.normal(size=(RANK, columns))
        return view + rng.normal(size=view.shape)

    def _expression(self) -> Array:
        level = 6 + 2 * self._mirnas().popularity[:, None]
        return self._with_gaps("expression", (level + self._noisy_view("levels", SAMPLES)).clip(0))

    def _sequences(self) -> Array:
        scores = self._noisy_view("sequence", 4 * SEQUENCE_LENGTH).reshape(self.mirnas, -1, 4)
        bases = np.array(list("ACGU"))[scores.argmax(axis=2)]
        return self._with_gaps("sequence", np.array(["".join(row) for row in bases]))

    def _targets(self) -> Array:
        genes = np.sort(self._noisy_view("targets", GENES).argsort(axis=1)[:, :TARGETS_EACH])
        lists = [";".join(f"GENE{gene + 1}" for gene in row) for row in genes]
        return self._with_gaps("targets", np.array(lists))


def _draw_latent(rng: np.random.Generator, size: int, groups: int) -> _Latent:
    subgroups = 3
    group, subgroup = rng.integers(groups, size=size), rng.integers(subgroups, size=size)
    factors = (
        0.7 * rng.normal(size=(groups, RANK))[group]
        + 0.35 * rng.normal(size=(groups, subgroups, RANK))[group, subgroup]
        + 0.25 * rng.normal(size=(size, RANK))
    )
    popularity = rng.normal(size=size)
    return _Latent(
        np.column_stack([group, subgroup]),
        factors.astype(np.float32),
        popularity.astype(np.float32),
    )
