"""Finding, among a method's files, a dataset's pairs or a matrix that follows them."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Array, Floats, Ints, Mask, mask_of
from mdbench.core.dataset import MAX_SIDE, Dataset
from mdbench.core.nouns import Nouns
from mdbench.core.order import Order
from mdbench.core.parts import AXES, Axis
from mdbench.errors import InputError, Skip
from mdbench.leaks.embeddings import features_follow_pairs
from mdbench.leaks.fixed_parts import squares
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench.names import positions
from mdbench.names.rules import group_names
from mdbench.runner.loading import LoadedDataset
from mdbench.tables import FileTable, Matrix, matrix_of, number, read_names, read_table
from mdbench.tables.binary import ARRAYS, WORKBOOKS
from mdbench.tables.matlab import read_matlab
from mdbench.verification.trial import require_at_hand

_SIMILARITIES = ("semantic", "mirna-similarity", "disease-similarity")
_FEWEST = 8
Names = Sequence[str]


def leak_among(files: Sequence[Path], datasets: Sequence[Dataset]) -> str | None:
    """The first file that would leak one of `datasets`, and why, to follow "It opens"."""
    name_lists = list(_name_lists(files))
    originals = [_Original(dataset, name_lists) for dataset in datasets]
    for file in files:
        for place, table in tables_in(file):
            matrix = _matrix(table)
            for original in originals:
                label = original.loaded.dataset.default_label
                if any(map(original.is_copied_by, original.pairs_in(table, matrix))):
                    return f"{place}, which holds the known pairs of {label}"
                if matrix and (cause := original.followed_by(matrix)):
                    return f"{place}, which would leak held-out pairs of {label}: {cause}"
    return None


def _name_lists(files: Sequence[Path]) -> Iterator[Names]:
    for file in files:
        with suppress(InputError, OSError):
            if file.stat().st_size < 1_000_000:
                yield read_names(file).names


def _matrix(table: FileTable) -> Matrix | None:
    with suppress(Exception):  # It may be any text at all.
        matrix = matrix_of(table)
        if min(matrix.values.shape) >= _FEWEST:
            return matrix
    return None


class _Original:
    """A dataset, and the ways in which a file may line up with it."""

    def __init__(self, dataset: Dataset, name_lists: Sequence[Names]) -> None:
        self.loaded, self._name_lists = LoadedDataset(dataset), name_lists

    def is_copied_by(self, pairs: Mask) -> bool:
        """Whether `pairs` are mostly known ones, and many of them."""
        known = self.loaded.data.known
        shared = np.count_nonzero(pairs & known)
        halfway_from_chance = (1 + known.mean()) / 2
        return bool(shared > max(known.sum() / 4, halfway_from_chance * pairs.sum(), 20))

    def pairs_in(self, table: FileTable, matrix: Matrix | None) -> Iterator[Mask]:
        """Each reading of a file as pairs: a matrix either way up, or two of its columns."""
        if matrix:
            upright = matrix.values, matrix.rows, matrix.columns
            for values, *labels in (upright, (matrix.values.T, matrix.columns, matrix.rows)):
                for rows in self._places("mirna", labels[0], values.shape[0]):
                    for columns in self._places("disease", labels[1], values.shape[1]):
                        yield _aligned(values, rows, columns) > 0
        if table.width > _FEWEST:
            return
        cells = [table.column(index) for index in range(table.width)]
        mirnas, diseases = (list(self._entities(axis, cells)) for axis in AXES)
        is_labelled_unknown = np.array([number(row[-1]) == 0 for row in table.rows])
        for rows, columns in product(mirnas, diseases):
            kept = (rows >= 0) & (columns >= 0) & ~is_labelled_unknown
            yield mask_of(np.column_stack([rows, columns])[kept], self.loaded.data.shape)

    def followed_by(self, matrix: Matrix) -> str | None:
        size, known = len(matrix.values), self.loaded.data.known
        if matrix.values.shape != (size, size):
            return self._features_follow(matrix)
        for axis, profiles in zip(AXES, (known, known.T), strict=True):
            for places in self._places(axis, matrix.rows or matrix.columns, size):
                columns = places
                if matrix.rows and matrix.columns:
                    columns = next(self._places(axis, matrix.columns, size), places)
                honest, derived = self._side
                cause = follows_pairs(
                    _aligned(matrix.values, places, columns),
                    profiles,
                    list(squares(honest, profiles.shape[1]).values()),
                    squares(derived, len(profiles)),
                )
                if cause:
                    return cause
        return None

    def _features_follow(self, matrix: Matrix) -> str | None:
        known = self.loaded.data.known
        upright, turned = (matrix.values, matrix.rows), (matrix.values.T, matrix.columns)
        for (values, labels), axis in product((upright, turned), AXES):
            for places in self._places(axis, labels, len(values)):
                profiles = (known if axis == "mirna" else known.T)[places >= 0]
                if cause := features_follow_pairs(values[places[places >= 0]], profiles):
                    return cause
        return None

    @cached_property
    def _shown(self) -> Order:
        """A copy may have been saved from a training view, and so be in its order."""
        return Order.of(self.loaded.data)

    @cached_property
    def _side(self) -> tuple[dict[str, Array], dict[str, Array]]:
        """What is at hand of its independent similarities, and of what derives from pairs."""
        honest, derived = {}, {}
        for name, side in self.loaded.available.items():
            with suppress(Skip):
                require_at_hand(side.files)
                if not side.independent:
                    derived[name] = self.loaded.side(name)
                elif name in _SIMILARITIES:
                    honest[name] = self.loaded.side(name)
        return honest, derived

    def _names(self, axis: Axis) -> Names:
        return self.loaded.data.mirnas if axis == "mirna" else self.loaded.data.diseases

    def _places(self, axis: Axis, labels: Names | None, size: int) -> Iterator[Ints]:
        """Where each entity may be among `size` rows: by its name, a list of names, or position."""
        names = self._names(axis)
        for each in [labels] if labels else self._name_lists:
            if len(each) == size:
                places = _positions(names, each, axis)
                if np.count_nonzero(places >= 0) >= _FEWEST:
                    yield places
        if size == len(names):
            yield np.arange(size)
            yield self._shown.back.indices(axis)

    def _entities(self, axis: Axis, columns: Sequence[Names]) -> Iterator[Ints]:
        """Each reading of a column as entities: by name, or by an index from 0 or 1."""
        names = self._names(axis)
        for cells in columns:
            numbers = np.array([number(cell) for cell in cells], dtype=float)
            if np.isnan(numbers).mean() > 0.5:
                yield _positions(cells, names, axis)
                continue
            for indices in (numbers, numbers - 1):
                places = np.where(np.isin(indices, range(len(names))), indices, -1).astype(np.int64)
                yield places
                yield np.where(places >= 0, self._shown.indices(axis)[places], -1)


def _positions(names: Names, among: Names, axis: Axis) -> Ints:
    """As `positions`, and failing that by the rules for names."""
    spelt = positions(names, among)
    both = tuple(dict.fromkeys((*among, *names)))
    if (spelt >= 0).all() or len(both) > MAX_SIDE:
        return spelt
    group_of = dict(zip(both, group_names(both, Nouns().of(axis)), strict=True))
    place_of = {group_of[name]: place for place, name in enumerate(among)}
    by_group = np.array([place_of.get(group_of[name], -1) for name in names], dtype=int)
    return np.where(spelt >= 0, spelt, by_group)


def _aligned(values: Floats, rows: Ints, columns: Ints) -> Floats:
    """`values` in the dataset's order, 0 for the entities that it lacks."""
    return np.where(np.outer(rows >= 0, columns >= 0), values[np.ix_(rows, columns)], 0)


def tables_in(file: Path) -> Iterator[tuple[str, FileTable]]:
    """Each table, with where it is. Whatever is no table, or is too large, is passed over."""
    for sheet in _sheets(file):
        with suppress(InputError):
            yield f"'{sheet}' of {file}" if sheet else str(file), read_table(file, sheet)


def _sheets(file: Path) -> list[str | None]:
    """The names of its sheets or variables, or None alone for a file of one table."""
    suffix = file.suffix.lower()
    with suppress(Exception):  # Each reader has errors of its own for a damaged file.
        if suffix in WORKBOOKS:
            from python_calamine import CalamineWorkbook

            with CalamineWorkbook.from_path(file) as book:
                return list(book.sheet_names)
        if suffix == ".mat":
            return list(read_matlab(file))
        if suffix == ".npz":
            with np.load(file, allow_pickle=False) as arrays:
                is_sparse = "format" in arrays.files
                return [None] if is_sparse else list(arrays.files)
        with file.open("rb") as stream:
            start = stream.read(4096)
        is_text = b"\0" not in start or start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        if is_text or suffix in ARRAYS:
            return [None]
    return []
