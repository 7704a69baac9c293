"""The miRNAs and diseases of a pair list, which may give them by name or by index."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdbench import AXES, Axis, Data, InputError, Ints, check_size
from mdbench.tables import NameList, Question, name_readings, reaching, whole_number
from mdbench_plugins.datasets.file.file_options import (
    TITLES,
    FileOptions,
    Reading,
    list_understood,
)
from mdbench_plugins.layouts.pair_columns import PairColumns
from mdbench_plugins.names.rename import distinct_pairs

_MOST_INDICES = 40_000
_FEWEST_JOINT = 10
"""Among fewer miRNAs, every disease may have a higher index by chance."""
_SPARSEST = 20
"""Numbers that use under one in this many of their range are identifiers, not indices."""


@dataclass(frozen=True)
class _Count:
    """One way to count: which column has the miRNAs, and each side's first index."""

    swapped: bool
    firsts: tuple[int, int]


@dataclass(frozen=True)
class _Side:
    """What the options say of the miRNAs or the diseases."""

    axis: Axis
    lists: Sequence[NameList]
    size: int | None

    def holds(self, indices: Ints | None, first: int, likeliest: bool) -> bool:
        """Whether `indices` fit. Where they are None, the column has names."""
        if indices is None:
            return not self.lists
        if self.keys is not None:
            return bool(np.isin(indices, self.keys).all())
        lengths = [len(each.names) for each in self.lists if each.is_likeliest or not likeliest]
        size = max(lengths, default=self.size or np.inf)
        return bool(first <= indices.min() and indices.max() < first + size)

    @property
    def keys(self) -> tuple[int, ...] | None:
        """The numbers of a list that does not count up from 0 or 1."""
        return self.lists[0].numbers if len(self.lists) == 1 else None


class Grid(NamedTuple):
    reading: Reading
    """With every row as if it were a known pair."""
    is_swapped: bool
    """Whether the indices show that the second of the two columns has the miRNAs."""


class _Files:
    """The rows of one or several pair lists, one after the other."""

    def __init__(self, files: Sequence[tuple[PairColumns, Ints]]) -> None:
        self._files, self.found = files, files[0][0]
        self.table = self.found.columns.table
        for other, _ in files:
            if other.told != self.found.told:
                raise other.columns.table.error(
                    f"it is not laid out as {self.table.path.name} is. Set `mirna_column`."
                )
        self.cells: list[list[str]] = [[], []]
        for found, rows in files:
            for cells, end in zip(self.cells, (found.mirna, found.disease), strict=True):
                cells += map(found.columns[end].__getitem__, rows.tolist())

    def error(self, problem: str, row: int) -> InputError:
        places = [(found, own) for found, rows in self._files for own in rows.tolist()]
        return places[row][0].columns.error(problem, places[row][1])

    def which_way(self, problem: str) -> Question:
        ends = self.found.mirna + 1, self.found.disease + 1
        answers = ({"mirna_column": a, "disease_column": b} for a, b in (ends, ends[::-1]))
        return self.table.question(problem, answers)


def read_grid(
    lists: Sequence[tuple[PairColumns, Ints]], options: FileOptions, beside: Sequence[NameList]
) -> Grid:
    """`lists` has each file's columns, and the rows of it that name a pair."""
    files, sides = _Files(lists), [_side(axis, options, beside) for axis in AXES]
    found, cells = files.found, files.cells
    if not found.told and not any(side.lists for side in sides) and not options.shape:
        counts = " and ".join(f"{len(set(each)):,}" for each in cells)
        raise files.which_way(
            f"which column holds the miRNAs cannot be told: {found.columns.title(found.mirna)} "
            f"and {found.columns.title(found.disease)} have {counts} different values. Set "
            "`mirna_column` to its heading or its number from 1 or, if these are indices, set "
            "`mirna_names` and `disease_names`."
        )
    indices = [
        _indices(files, each, options, is_required=bool(side.lists or side.size))
        for each, side in zip(cells, sides, strict=True)
    ]
    _ask_if_identifiers(files, indices, sides, options)
    count = _count(files, indices, sides, options)
    if count.swapped:
        cells, indices = cells[::-1], indices[::-1]
    names, ends, understood = [], [], []
    for side, first, written, numbers in zip(sides, count.firsts, cells, indices, strict=True):
        if numbers is None:
            own, places = _by_name(written, options)
        elif side.keys is not None:
            place_of = {key: place for place, key in enumerate(side.keys)}
            own, places = side.lists[0].names, np.array([place_of[n] for n in numbers.tolist()])
            understood += list_understood(side.axis, side.lists[0])
        elif side.lists:
            with options.about_list(side.axis):
                listed = reaching(side.lists, int(numbers.max()) - first + 1, side.axis)
            own, places = listed.names, numbers - first
            understood += list_understood(side.axis, listed)
        else:
            size = side.size or int(numbers.max()) - first + 1
            check_size(size, 1)
            own, places = tuple(map(str, range(first, first + size))), numbers - first
            understood.append(f"The {TITLES[side.axis]}s are the indices {own[0]} to {own[-1]}.")
        names.append(own)
        ends.append(places)
    pairs, pair_of_row = distinct_pairs(np.column_stack(ends))
    data = Data(names[0], names[1], pairs, {"pair": pair_of_row})
    return Grid(Reading(data, understood), count.swapped)


def _ask_if_identifiers(
    files: _Files, indices: Sequence[Ints | None], sides: Sequence[_Side], options: FileOptions
) -> None:
    """Beside identifiers, numbers that leave most of their range unused may be identifiers too."""
    for own, side, other, other_cells in zip(
        indices, sides, indices[::-1], files.cells[::-1], strict=True
    ):
        if own is None or side.lists or side.size or options.indices is not None:
            continue
        used, span = len(np.unique(own)), int(np.ptp(own)) + 1
        is_beside_identifiers = other is None and all(map(str.isdecimal, other_cells))
        if used < span if is_beside_identifiers else _FEWEST_JOINT < used < span / 3:
            raise files.table.question(
                f"one of its columns has {used:,} different numbers, from {own.min()} to "
                f"{own.max()}. They may be identifiers, or indices of which the rest have no pair. "
                "Set `indices` to false or true.",
                [{"indices": False}, {"indices": True}],
            )


def _side(axis: Axis, options: FileOptions, beside: Sequence[NameList]) -> _Side:
    size = options.shape[AXES.index(axis)] if options.shape else None
    if file := options.name_file(axis):
        with options.about_list(axis):
            return _Side(axis, name_readings(file), size)
    told = {each.axis for each in beside}
    # Where only one side's lists are plain, the others must be the other side's.
    own = [each for each in beside if each.axis == (axis if axis in told else None)]
    return _Side(axis, own if told - {None} else (), size)


def _indices(
    files: _Files, cells: list[str], options: FileOptions, is_required: bool
) -> Ints | None:
    """A column's indices, or None if it has names or identifiers."""
    if options.indices is False and not is_required:
        return None
    value_of = {cell: whole_number(cell) for cell in set(cells)}
    values = [value_of[cell] for cell in cells]
    is_stated = is_required or bool(options.indices)
    if None in values:
        if not is_stated and 2 * values.count(None) >= len(values):
            return None
        row = values.index(None)
        advice = "Correct it."
        if 2 * values.count(None) >= len(values):
            advice = "If the file has names, remove the options for indices and name lists."
        raise files.error(f"'{cells[row]}' is not an index. {advice}", row)
    indices = np.array(values, dtype=np.int64)
    is_padded = any(cell[0] == "0" and cell[1:2].isdigit() for cell in value_of)
    is_sparse = indices.max() > min(_MOST_INDICES, _SPARSEST * len(value_of))
    return indices if is_stated or not (is_padded or is_sparse) else None


def _by_name(cells: list[str], options: FileOptions) -> tuple[tuple[str, ...], Ints]:
    """Names keep the order in which they first appear, and identifiers that of their numbers."""
    names = list(dict.fromkeys(cells))
    if options.indices is None and all(map(str.isdecimal, names)):
        names.sort(key=int)
    places = {name: place for place, name in enumerate(names)}
    return tuple(names), np.array([places[cell] for cell in cells])


def _count(
    files: _Files,
    indices: Sequence[Ints | None],
    sides: Sequence[_Side],
    options: FileOptions,
) -> _Count:
    """The one way of counting under which every index has its place."""
    bases = _bases(indices, sides, options)
    for likeliest in (True, False):
        counts = [
            _Count(swapped, firsts)
            for swapped in ((False,) if files.found.told else (False, True))
            for base in bases
            for ends in [indices[::-1] if swapped else indices]
            for firsts in [(base, _first_disease(ends, sides, base))]
            if all(map(_Side.holds, sides, ends, firsts, (likeliest, likeliest), strict=False))
        ]
        if counts:
            break
    else:
        raise _outside(files, indices, sides, bases[-1])
    if len({count.swapped for count in counts}) > 1:
        raise files.which_way("either column could index the miRNAs. Set `mirna_column`.")
    if len(counts) > 1 and any(side.keys is None for side in sides):
        problem = "its indices could count from 0 or from 1. Set `index_base`."
        raise files.table.question(problem, [{"index_base": 0}, {"index_base": 1}])
    return counts[0]


def _bases(
    indices: Sequence[Ints | None], sides: Sequence[_Side], options: FileOptions
) -> list[int]:
    if options.index_base is not None:
        return [options.index_base]
    if any(each is not None and each.min() == 0 for each in indices):
        return [0]
    if not any(side.lists or side.size for side in sides):
        return [1]
    # A list that counts from 0 may owe its numbers to pandas, whatever the pairs count from.
    numbered = {each.base for side in sides for each in side.lists if each.base is not None}
    return [1] if numbered == {1} else [0, 1]


def _first_disease(ends: Sequence[Ints | None], sides: Sequence[_Side], base: int) -> int:
    """In a graph's edge list, the diseases are numbered on from the last miRNA."""
    mirnas, diseases = ends
    if mirnas is None or diseases is None or diseases.min() <= mirnas.max():
        return base
    if (sides[1].lists or sides[1].size) and sides[1].holds(diseases, base, likeliest=True):
        return base
    likeliest = [len(each.names) for each in sides[0].lists if each.is_likeliest]
    if size := next(iter(likeliest), sides[0].size):
        return base + size
    return int(diseases.min()) if mirnas.max() >= _FEWEST_JOINT else base


def _outside(
    files: _Files,
    indices: Sequence[Ints | None],
    sides: Sequence[_Side],
    base: int,
) -> InputError:
    for side, numbers in zip(sides, indices, strict=True):
        if numbers is None or side.holds(numbers, base, likeliest=False):
            continue
        row = next(
            r for r in range(len(numbers)) if not side.holds(numbers[r : r + 1], base, False)
        )
        if side.keys is not None:
            problem = f"is not among the numbers of `{side.axis}_names`. Check that list."
        elif side.lists:
            size = max(len(each.names) for each in side.lists)
            problem = (
                f"is outside the {size} names of `{side.axis}_names`, counted from {base}. "
                "Check the lists and `index_base`."
            )
        else:
            problem = f"is not one of the {side.axis}s', counted from {base}. Check it and `shape`."
        return files.error(f"index {numbers[row]} {problem}", row)
    return files.table.error("its indices do not fit the name lists. Check both.")
