"""Loading a dataset and its side data, through a cache of what was parsed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from mdbench.core.archive import cached, json_array, json_of, under
from mdbench.core.arrays import Array, digest, read_only
from mdbench.core.component import Guard, unguarded
from mdbench.core.dataset import Data, Dataset, HeldOut, NameNote, OwnSplit, Side
from mdbench.core.literature import Mentions
from mdbench.core.parts import Axis
from mdbench.core.settings import current_settings
from mdbench.core.sources import Source, fetch_all, user_cache
from mdbench.errors import Leak
from mdbench.host.fingerprint import Fingerprints, file_digest, outside_code
from mdbench.host.registry import name_rules
from mdbench.leaks.embeddings import side_follows_pairs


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
        return _to_data(self._cached("", self.dataset.files(), read))

    @cached_property
    def digest(self) -> str:
        return digest(self.data.mirnas, self.data.diseases, self.data.pairs)

    @cached_property
    def papers_digest(self) -> str:
        return digest(*(self.data.evidence.get(name) for name in ("pair", "pmid")))

    @cached_property
    def available(self) -> dict[str, Side]:
        return dict(self.dataset.side_data())

    def visible(self, names: Iterable[str], leaks: bool = False) -> list[str]:
        """Those of `names` that the dataset has and that a view may hold."""
        had = (name for name in sorted(names) if name in self.available)
        return [name for name in had if leaks or self.available[name].independent]

    def side(self, name: str) -> Array:
        if name not in self._side:
            read = partial(_read_side, self.dataset, name, self.data)
            arrays = self._cached(f"{name} {self.digest}", self.available[name].files, read)
            self._side[name] = read_only(arrays["values"])
        return self._side[name]

    def axes(self, name: str) -> tuple[Axis | None, ...]:
        """What each dimension of some side data runs over."""
        return self.available[name].axes_of(name, self.side(name), self.data)

    def require_independent(self, name: str) -> None:
        """Refuse side data that is said to owe nothing to the pairs, if it can be shown to."""
        if name not in self._tested:
            if cause := side_follows_pairs(self.side(name), self.axes(name), self.data.known):
                raise Leak(
                    f"The side data '{name}' of {self.dataset.default_label} is declared "
                    f"independent, but would leak held-out pairs: {cause}. Offer only what owes "
                    "nothing to the associations, and compute the rest from the training view."
                )
            self._tested.add(name)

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
    return {"values": np.asarray(dataset.side_data()[name].read(data))}


def _read_mentions(dataset: Dataset, name: str, data: Data) -> dict[str, Array]:
    by_paper = dataset.side_data()[name].by_paper
    assert by_paper
    entity, item, pmid = np.asarray(by_paper(data), dtype=str).reshape(-1, 3).T
    return {"entity": entity.astype(np.int64), "item": item, "pmid": pmid.astype(np.int64)}


def _read_pairs(dataset: Dataset) -> dict[str, Array]:
    data = name_rules().grouped(dataset.load())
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


def _to_data(arrays: dict[str, Array]) -> Data:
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
    )


def _to_held_out(arrays: dict[str, Array]) -> HeldOut | None:
    if not arrays:
        return None
    return HeldOut(arrays["pairs"], arrays["negatives"], int(arrays["last_training_pmid"]))
