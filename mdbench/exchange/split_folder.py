"""Reading back a folder of exported splits."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from mdbench.core.arrays import Floats, Ints, Mask, mask_of
from mdbench.core.dataset import Data
from mdbench.core.literature import Papers
from mdbench.core.order import Order
from mdbench.core.protocol import Split
from mdbench.core.sources import sha256_of
from mdbench.core.text import spreadsheet_text
from mdbench.errors import InputError
from mdbench.exchange.index import (
    DISEASES,
    HEADINGS,
    INDEX,
    MIRNAS,
    Index,
    ListedPapers,
    ListedSplit,
    mask_text,
    pairs_digest,
    pairs_text,
)
from mdbench.exchange.old_scores import refuse_older
from mdbench.results.output import OutputFolder
from mdbench.tables import read_columns, read_matrix

_AGAIN = "Write the folder again with `mdbench splits`."


class SplitFolder:
    """Reads what `mdbench splits` wrote for one dataset and protocol."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def index(self) -> Index:
        file = self.path / INDEX
        try:
            return Index.model_validate_json(file.read_bytes())
        except OSError as error:
            raise InputError(
                f"{file}: {error.strerror}. Name a folder DATASET/PROTOCOL that "
                "`mdbench splits` wrote."
            ) from error
        except ValidationError as error:
            first = error.errors()[0]
            place = "".join(f", {part}" for part in first["loc"])
            raise InputError(f"{file}{place}: {first['msg']}. {_AGAIN}") from error

    def files(self) -> list[Path]:
        """Every file that `splits` reads."""
        return [self.path / name for name in self.index.files()]

    def is_of(self, data: Data) -> bool:
        """Whether the splits were made from these names and pairs."""
        return self.index.dataset_digest == pairs_digest(data.mirnas, data.diseases, data.known)

    def own_data(self) -> Data:
        """The names in the folder, with every pair that a split trains or tests on."""
        mirnas, diseases = (_read_names(self.path / name) for name in (MIRNAS, DISEASES))
        files = (name for each in self.index.splits for name in (each.train, each.test))
        pairs = [self._pairs(name, (len(mirnas), len(diseases))) for name in files]
        return Data(mirnas, diseases, np.unique(np.concatenate(pairs), axis=0))

    def find(
        self, mirnas: Sequence[str], diseases: Sequence[str], known: Mask
    ) -> ListedSplit | None:
        """The split whose training pairs are `known`."""
        wanted = pairs_digest(mirnas, diseases, known)
        return next((each for each in self.index.splits if each.training_digest == wanted), None)

    def splits(self, data: Data) -> Iterator[Split]:
        """`data` is what they were made from, or `own_data`."""
        back = Order.of(data, hashed=self.index.order == "hash").back
        # Splits may share their candidates. Only the latest are kept, to spare memory.
        read_mask = lru_cache(maxsize=1)(partial(self._mask, shape=data.shape))

        def split(listed: ListedSplit) -> Split:
            train, test = (self._pairs(name, data.shape) for name in (listed.train, listed.test))
            if self.index.order == "file" and listed.training_digest != pairs_digest(
                data.mirnas, data.diseases, mask_of(train, data.shape)
            ):
                raise self._changed(listed.train)
            candidates = read_mask(listed.candidates)
            queries = _queries(listed, candidates | mask_of(test, data.shape))
            return Split(
                listed.name,
                back.pairs(train),
                back.pairs(test),
                back.array(candidates),
                one_at_a_time=listed.one_at_a_time,
                negative_ratio=listed.negative_ratio,
                dropped=listed.dropped,
                queries=None if queries is None else back.array(queries),
                twins=listed.twins,
                fixed=True,
                papers=_papers(listed.papers),
                validation=split(listed.validation) if listed.validation else None,
            )

        yield from map(split, self.index.splits)

    def _pairs(self, name: str, shape: tuple[int, int]) -> Ints:
        pairs = _read_pairs(self.path / name, shape)
        self._require_unchanged(name, pairs_text(pairs))
        return pairs

    def _mask(self, name: str, shape: tuple[int, int]) -> Mask:
        mask = _read_mask(self.path / name, shape)
        self._require_unchanged(name, mask_text(mask))
        return mask

    def _require_unchanged(self, name: str, content: bytes) -> None:
        """`content` is what was read, written out again, so other line ends do not count."""
        if name in self._checksums and self._checksums[name] != hashlib.sha256(content).hexdigest():
            raise self._changed(name)

    def _changed(self, name: str) -> InputError:
        return InputError(
            f"{self.path / name}: it is not what was exported, and may have been cut short. "
            "Copy the folder again, or write it again with `mdbench splits`."
        )

    @cached_property
    def _checksums(self) -> dict[str, str]:
        """Before format 3 they stood only in the list of files at the top of the export."""
        if self.index.checksums or len(self.path.parents) < 2:
            return self.index.checksums
        own = self.path.relative_to(top := self.path.parents[1]).as_posix() + "/"
        written = {
            name.removeprefix(own): checksum
            for name, checksum in OutputFolder(top).checksums().items()
            if name.startswith(own)
        }
        return written if written.get(INDEX) == sha256_of(self.path / INDEX) else {}

    def check_scores(
        self,
        listed: ListedSplit,
        path: Path,
        scores: Floats,
        names: tuple[Sequence[str], Sequence[str]],
        train: Mask,
    ) -> None:
        """Refuse the `scores` in `path` if they miss an exported pair or predate the export."""
        shape = len(names[0]), len(names[1])
        test = mask_of(self._pairs(listed.test, shape), shape)
        if (unscored := ~np.isfinite(scores) & ~train).any():
            exported = test | self._mask(listed.candidates, shape)
            if len(lacking := np.argwhere(exported & unscored)):
                mirna, disease = lacking[0].tolist()
                raise InputError(
                    f"{path}: {len(lacking):,} pairs have no finite score, such as "
                    f"{names[0][mirna]} with {names[1][disease]}. "
                    "Score every held-out pair and every candidate."
                )
        refuse_older(self.path, self.index, path, scores, train, test)


def _papers(listed: ListedPapers) -> Papers:
    training = None if listed.training is None else np.array(listed.training, dtype=np.int64)
    return Papers(training, np.array(listed.outside, dtype=np.int64), listed.last)


def _queries(listed: ListedSplit, scored: Mask) -> Mask | None:
    if listed.unasked is None:
        return None
    mirnas = ~np.isin(np.arange(scored.shape[0]), listed.unasked.mirnas)
    diseases = ~np.isin(np.arange(scored.shape[1]), listed.unasked.diseases)
    return np.outer(mirnas, diseases) | scored


def _read_names(path: Path) -> tuple[str, ...]:
    cells = read_columns(path, ("index", "name"))["name"]
    return tuple(cell[1:] if cell == spreadsheet_text(cell[1:]) else cell for cell in cells)


def _read_mask(path: Path, shape: tuple[int, int]) -> Mask:
    values = read_matrix(path).values
    if values.shape != shape or not np.isin(values, (0, 1)).all():
        raise InputError(f"{path}: it must be {shape[0]} x {shape[1]} zeros and ones. {_AGAIN}")
    return values.astype(bool)


def _read_pairs(path: Path, shape: tuple[int, int]) -> Ints:
    columns, sides = read_columns(path, HEADINGS), []
    for heading, size in zip(HEADINGS, shape, strict=True):
        indices = {str(index): index for index in range(size)}
        sides.append([indices.get(cell, -1) for cell in columns[heading]])
        if -1 in sides[-1]:
            problem = f"{heading} must be from 0 to {size - 1}. {_AGAIN}"
            raise columns.error(problem, sides[-1].index(-1))
    return np.column_stack(sides)
