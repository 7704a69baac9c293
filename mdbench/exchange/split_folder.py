"""A protocol's splits of one dataset as a folder of plain files, written and read back."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from mdbench.core.arrays import Ints, Mask, digest, mask_of
from mdbench.core.dataset import Data
from mdbench.core.protocol import Protocol, Split
from mdbench.core.text import csv_bytes, file_name
from mdbench.errors import InputError, Skip
from mdbench.tables import read_columns, read_matrix

INDEX = "splits.json"
_HEADINGS = ("mirna_index", "disease_index")
_AGAIN = "Write the folder again with `mdbench splits`."


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Entry(_Strict):
    """One split. Its paths start at the folder."""

    name: str
    folder: str
    candidates: str
    training_digest: str
    one_at_a_time: bool
    negative_ratio: float
    dropped: int


class Index(_Strict):
    """The content of splits.json."""

    format: Literal[1] = 1
    protocol: dict[str, Any]
    seed: int
    new_disease: bool
    new_mirna: bool
    pair_level: bool
    local: bool
    dataset_digest: str
    splits: list[Entry]


def split_files(
    data: Data, protocol: Protocol, seed: int, splits: Sequence[Split]
) -> dict[str, bytes]:
    """The content of the folder, by relative path."""
    import pandas as pd

    files = {
        name: csv_bytes(pd.DataFrame({"index": range(len(names)), "name": names}))
        for name, names in (("mirnas.csv", data.mirnas), ("diseases.csv", data.diseases))
    }
    shared = all(np.array_equal(split.candidates, splits[0].candidates) for split in splits)
    entries = []
    for split in splits:
        folder = file_name(split.name)
        candidates = "candidates.csv" if shared else f"{folder}/candidates.csv"
        for part, pairs in (("train", split.train), ("test", split.test)):
            # Sorted, since the order in which pairs were drawn means nothing.
            ordered = pairs[np.lexsort(pairs.T[::-1])]
            files[f"{folder}/{part}.csv"] = csv_bytes(pd.DataFrame(ordered, columns=_HEADINGS))
        if candidates not in files:
            files[candidates] = _mask_text(split.candidates)
        entries.append(
            Entry(
                name=split.name,
                folder=folder,
                candidates=candidates,
                training_digest=_digest(
                    data.mirnas, data.diseases, mask_of(split.train, data.shape)
                ),
                one_at_a_time=split.one_at_a_time,
                negative_ratio=split.negative_ratio,
                dropped=split.dropped,
            )
        )
    index = Index(
        protocol={"name": protocol.name, **protocol.parameters()},
        seed=seed,
        new_disease=protocol.new_disease,
        new_mirna=protocol.new_mirna,
        pair_level=protocol.pair_level,
        local=protocol.local,
        dataset_digest=_digest(data.mirnas, data.diseases, data.known),
        splits=entries,
    )
    return {**files, INDEX: index.model_dump_json(indent=1).encode()}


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
        names = [INDEX]
        for entry in self.index.splits:
            names += [f"{entry.folder}/train.csv", f"{entry.folder}/test.csv", entry.candidates]
        return [self.path / name for name in dict.fromkeys(names)]

    def find(self, mirnas: Sequence[str], diseases: Sequence[str], known: Mask) -> Entry | None:
        """The split whose training pairs are `known`."""
        wanted = _digest(mirnas, diseases, known)
        return next((each for each in self.index.splits if each.training_digest == wanted), None)

    def splits(self, data: Data) -> Iterator[Split]:
        if self.index.dataset_digest != _digest(data.mirnas, data.diseases, data.known):
            raise Skip(f"the splits in '{self.path.name}' were made from other data")
        masks: dict[str, Mask] = {}
        for entry in self.index.splits:
            if entry.candidates not in masks:
                masks = {entry.candidates: _read_mask(self.path / entry.candidates, data.shape)}
            train, test = (
                _read_pairs(self.path / entry.folder / name, data.shape)
                for name in ("train.csv", "test.csv")
            )
            flags = (entry.one_at_a_time, entry.negative_ratio, entry.dropped)
            yield Split(entry.name, train, test, masks[entry.candidates], *flags)


def _digest(mirnas: Sequence[str], diseases: Sequence[str], known: Mask) -> str:
    return digest(mirnas, diseases, np.packbits(known).tobytes())


def _mask_text(mask: Mask) -> bytes:
    text = np.full((len(mask), 2 * mask.shape[1]), ord(","), dtype=np.uint8)
    text[:, ::2] = mask.view(np.uint8) + ord("0")
    text[:, -1] = ord("\n")
    return text.tobytes()


def _read_mask(path: Path, shape: tuple[int, int]) -> Mask:
    values = read_matrix(path).values
    if values.shape != shape or not np.isin(values, (0, 1)).all():
        raise InputError(f"{path}: it must be {shape[0]} x {shape[1]} zeros and ones. {_AGAIN}")
    return values.astype(bool)


def _read_pairs(path: Path, shape: tuple[int, int]) -> Ints:
    columns, sides = read_columns(path, _HEADINGS), []
    for heading, size in zip(_HEADINGS, shape, strict=True):
        indices = {str(index): index for index in range(size)}
        sides.append([indices.get(cell, -1) for cell in columns[heading]])
        if -1 in sides[-1]:
            problem = f"{heading} must be from 0 to {size - 1}. {_AGAIN}"
            raise columns.error(problem, sides[-1].index(-1))
    return np.column_stack(sides)
