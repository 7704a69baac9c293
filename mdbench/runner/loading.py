"""Loading a dataset and its side data, through a cache of what was parsed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from mdbench.core.archive import cached, json_array, json_of, under
from mdbench.core.arrays import Array, digest, is_sparse, read_only, sparse_parts
from mdbench.core.component import Guard, unguarded
from mdbench.core.dataset import Data, Dataset, HeldOut, NameNote, OwnSplit, Side
from mdbench.core.literature import Mentions
from mdbench.core.nouns import Nouns
from mdbench.core.parts import Axis
from mdbench.core.settings import current_settings
from mdbench.core.sources import Source, fetch_all, user_cache
from mdbench.errors import Leak
from mdbench.host.fingerprint import Fingerprints, file_digest, outside_code
from mdbench.leaks.embeddings import paths_copy_pairs, side_follows_pairs
from mdbench.names.rules import grouped
from mdbench.side_files import all_side_data

_SPARSE = ("data", "indices", "indptr", "shape")


class LoadedDataset:
    """A dataset's content, each piece read at most once."""

    def __init__(
        self, dataset: Dataset, fingerprints: Fingerprints | None = None, guard: Guard = unguarded
    ) -> None:
        self.dataset, self._guard = dataset, guard
        self._fingerprints = fingerprints or Fingerprints()
        self._side: dict[str, Array] = {}
        self._mentions: dict[str, Mentions] = {}
        self._side_digests: dict[str, str] = {}
        self._tested: set[str] = set()

    @cached_property
    def data(self) -> Data:
        read = partial(_read_pairs, self.dataset)
        return _to_data(self._cached("", self.dataset.files(), read), self.dataset.nouns())

    @cached_property
    def digest(self) -> str:
        return digest(self.data.mirnas, self.data.diseases, self.data.pairs)

    @cached_property
    def papers_digest(self) -> str:
        return digest(*(self.data.evidence.get(name) for name in ("pair", "pmid")))

    @cached_property
    def available(self) -> dict[str, Side]:
        return all_side_data(self.dataset)

    def visible(self, names: Iterable[str], leaks: bool = False) -> list[str]:
        """Those of `names` that the dataset has and that a view may hold."""
        had = (name for name in sorted(names) if name in self.available)
        return [name for name in had if leaks or self.available[name].independent]

    @property
    def from_user(self) -> list[str]:
        """The names of its entry's `features` and `links`."""
        return [name for name, side in self.available.items() if side.from_user]

    def supplied(self, names: Iterable[str]) -> list[str]:
        """Those of `names` whose independence rests on a user's or a plugin author's word."""
        is_plugin = outside_code(self.dataset)
        return [name for name in names if is_plugin or self.available[name].from_user]

    def side(self, name: str) -> Array:
        if name not in self._side:
            side, what = self.available[name], f"{name} {self.digest}"
            read = partial(_read_side, self.dataset, name, self.data)
            if not outside_code(self.dataset):
                # It runs in this process, where links that share an index can share one reading.
                read = partial(_side_arrays, side, self.data)
            self._side[name] = read_only(_to_side(self._cached(what, side.files, read)))
        return self._side[name]

    def axes(self, name: str) -> tuple[Axis | None, ...]:
        """What each dimension of some side data runs over."""
        return self.available[name].axes_of(name, self.side(name), self.data)

    def coverage(self, name: str) -> dict[Axis, int]:
        """Of each side that some side data runs over, how many entities it says anything of."""
        values, axes = self.side(name), self.axes(name)
        if is_sparse(values):
            present: Any = values != 0
        elif values.dtype.kind in "US":
            present = values != ""
        else:
            present = ~np.isnan(values)
            if values.ndim == 2 and axes[0] == axes[1] is not None:
                np.fill_diagonal(present, False)  # Being similar to oneself says nothing.
        covered = {}
        for dimension, axis in enumerate(axes):
            others = tuple(each for each in range(len(axes)) if each != dimension)
            if axis:
                counts = present.sum(axis=others[0] if len(others) == 1 else others)
                covered[axis] = int(np.count_nonzero(counts))
        return covered

    def require_independent(self, name: str) -> None:
        """Refuse side data that is said to owe nothing to the pairs, if it can be shown to."""
        if name in self._tested:
            return
        known = self.data.known
        cause = side_follows_pairs(self.side(name), self.axes(name), known)
        for of_mirnas, of_diseases in self._paths_through(name):
            cause = cause or paths_copy_pairs(of_mirnas, of_diseases, known)
        if cause:
            raise Leak(
                f"The side data '{name}' of {self.dataset.default_label} is declared "
                f"independent, but would leak held-out pairs: {cause}. Offer only what owes "
                "nothing to the associations, and compute the rest from the training view."
            )
        self._tested.add(name)

    def _paths_through(self, name: str) -> Iterator[tuple[Any, Any]]:
        """The links of miRNAs and of diseases to one kind of node, where `name` is either."""
        links = self.dataset.additions.links
        for pair in permutations(self.visible(links), 2):
            first, second = (links[each].between for each in pair)
            meet = "mirna" in first and "disease" in second
            if name in pair and meet and {*first} - {"mirna"} == {*second} - {"disease"} != set():
                mirnas, diseases = map(self.side, pair)
                yield (
                    mirnas if first[0] == "mirna" else mirnas.T,
                    diseases if second[0] == "disease" else diseases.T,
                )

    def mentions(self, name: str) -> Mentions:
        """Side data that has papers, with their PMIDs."""
        if name not in self._mentions:
            read = partial(_read_mentions, self.dataset, name, self.data)
            what = f"{name} by paper {self.digest}"
            arrays = self._cached(what, self.available[name].files, read)
            entities = len(self.side(name))
            self._mentions[name] = Mentions(
                arrays["entity"], arrays["item"], arrays["pmid"], entities
            )
        return self._mentions[name]

    def side_digest(self, name: str) -> str:
        if name not in self._side_digests:
            mentions = self.mentions(name) if self.available[name].by_paper else ()
            self._side_digests[name] = digest(name, self.side(name), self.axes(name), *mentions)
        return self._side_digests[name]

    def used_files(self) -> list[Path | Source]:
        side_files = (file for name in sorted(self._side) for file in self.available[name].files)
        return list(dict.fromkeys([*self.dataset.files(), *side_files]))

    @cached_property
    def _identity(self) -> str:
        return self._fingerprints.component(self.dataset)

    def _cached(
        self, what: str, files: Sequence[Path | Source], read: Callable[[], dict[str, Array]]
    ) -> dict[str, Array]:
        # What a plugin's dataset reads beyond its declared files is unknown, so it is read anew.
        if not files or outside_code(self.dataset):
            return dict(self._guard(self.dataset, read))
        fetch_all(files)  # A warm cache must not hide a missing or altered file.
        key = digest(what, self._identity, [file_digest(file) for file in files])
        path = user_cache() / "parsed" / f"{key}.npz"
        return cached(path, partial(self._guard, self.dataset, read), current_settings().refit)


def _read_side(dataset: Dataset, name: str, data: Data) -> dict[str, Array]:
    return _side_arrays(all_side_data(dataset)[name], data)


def _side_arrays(side: Side, data: Data) -> dict[str, Array]:
    values = side.read(data)
    if is_sparse(values):
        return dict(zip(_SPARSE, sparse_parts(values), strict=True))
    return {"values": np.asarray(values)}


def _to_side(arrays: dict[str, Array]) -> Any:
    if "values" in arrays:
        return arrays["values"]
    from scipy.sparse import csr_array

    data, indices, starts, shape = (arrays[part] for part in _SPARSE)
    return csr_array((data, indices, starts), tuple(shape))


def _read_mentions(dataset: Dataset, name: str, data: Data) -> dict[str, Array]:
    by_paper = dataset.side_data()[name].by_paper
    assert by_paper
    entity, item, pmid = np.asarray(by_paper(data), dtype=str).reshape(-1, 3).T
    return {"entity": entity.astype(np.int64), "item": item, "pmid": pmid.astype(np.int64)}


def _read_pairs(dataset: Dataset) -> dict[str, Array]:
    data = grouped(replace(dataset.load(), nouns=dataset.nouns()))
    names = [list(data.mirnas), list(data.diseases), data.notes]
    evidence = {f"evidence.{column}": values for column, values in data.evidence.items()}
    groups = {"mirna_groups": data.mirna_groups, "disease_groups": data.disease_groups}
    split = _split_arrays(data.own_split) if data.own_split else {}
    return {"names": json_array(names), "pairs": data.pairs, **groups, **evidence, **split}


def _split_arrays(split: OwnSplit) -> dict[str, Array]:
    return {
        f"{part}.{name}": np.asarray(values)
        for part, held_out in split._asdict().items()
        if held_out
        for name, values in held_out._asdict().items()
    }


def _to_data(arrays: dict[str, Array], nouns: Nouns) -> Data:
    mirnas, diseases, notes = json_of(arrays["names"])
    test, validation = (_to_held_out(under(f"{part}.", arrays)) for part in OwnSplit._fields)
    return Data(
        tuple(mirnas),
        tuple(diseases),
        arrays["pairs"],
        under("evidence.", arrays),
        tuple(NameNote(*note) for note in notes),
        arrays["mirna_groups"],
        arrays["disease_groups"],
        OwnSplit(test, validation) if test else None,
        nouns,
    )


def _to_held_out(arrays: dict[str, Array]) -> HeldOut | None:
    if not arrays:
        return None
    return HeldOut(arrays["pairs"], arrays["negatives"], int(arrays["last_training_pmid"]))
