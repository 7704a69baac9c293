"""The miRNAs and diseases of a pair list, which may give them by name or by index."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdbench import Axis, Data, InputError, Ints, check_size
from mdbench.tables import NameList, PairColumns, name_readings, reaching, whole_number
from mdbench_plugins.datasets.user_options import (
    AXES,
    TITLES,
    FileOptions,
    Reading,
    list_understood,
)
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


def read_grid(
    found: PairColumns, rows: Ints, options: FileOptions, beside: Sequence[NameList]
) -> tuple[PairColumns, Reading]:
    """The columns, the right way round, and every row as if it were a known pair."""
    sides = [_side(axis, options, beside) for axis in AXES]
    cells = [_cells(found, column, rows) for column in (found.mirna, found.disease)]
    has_lists = any(side.lists for side in sides)
    if not found.told and not has_lists and not options.shape:
        counts = " and ".join(f"{len(set(each)):,}" for each in cells)
        raise found.columns.table.error(
            f"which column holds the miRNAs cannot be told: {found.columns.title(found.mirna)} "
            f"and {found.columns.title(found.disease)} have {counts} different values. Set "
            "`mirna_column` to its heading or its number from 1 or, if these are indices, set "
            "`mirna_names` and `disease_names`."
        )
    indices = [
        _indices(found, rows, each, options, is_required=bool(side.lists or side.size))
        for each, side in zip(cells, sides, strict=True)
    ]
    count = _count(found, rows, indices, sides, options)
    if count.swapped:
        found = replace(found, mirna=found.disease, disease=found.mirna)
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
    return found, Reading(Data(names[0], names[1], pairs, {"pair": pair_of_row}), understood)


def _side(axis: Axis, options: FileOptions, beside: Sequence[NameList]) -> _Side:
    size = options.shape[AXES.index(axis)] if options.shape else None
    if file := options.name_file(axis):
        return _Side(axis, name_readings(file), size)
    told = {each.axis for each in beside}
    # Where only one side's lists are plain, the others must be the other side's.
    own = [each for each in beside if each.axis == (axis if axis in told else None)]
    return _Side(axis, own if told - {None} else (), size)


def _cells(found: PairColumns, column: int, rows: Ints) -> list[str]:
    cells = found.columns[column]
    return [cells[row] for row in rows.tolist()]


def _indices(
    found: PairColumns, rows: Ints, cells: list[str], options: FileOptions, is_required: bool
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
        raise found.columns.error(f"'{cells[row]}' is not an index. {advice}", rows[row])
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
    found: PairColumns,
    rows: Ints,
    indices: Sequence[Ints | None],
    sides: Sequence[_Side],
    options: FileOptions,
) -> _Count:
    """The one way of counting under which every index has its place."""
    bases = _bases(indices, sides, options)
    for likeliest in (True, False):
        counts = [
            _Count(swapped, firsts)
            for swapped in ((False,) if found.told else (False, True))
            for base in bases
            for ends in [indices[::-1] if swapped else indices]
            for firsts in [(base, _first_disease(ends, sides, base))]
            if all(map(_Side.holds, sides, ends, firsts, (likeliest, likeliest), strict=False))
        ]
        if counts:
            break
    else:
        raise _outside(found, rows, indices, sides, bases[-1])
    table = found.columns.table
    if len({count.swapped for count in counts}) > 1:
        raise table.error(
            f"either column could index the miRNAs. Set `mirna_column` to {found.mirna + 1} or "
            f"{found.disease + 1}."
        )
    if len(counts) > 1 and any(side.keys is None for side in sides):
        raise table.error("its indices could count from 0 or from 1. Set `index_base`.")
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
    found: PairColumns,
    rows: Ints,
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
        return found.columns.error(f"index {numbers[row]} {problem}", rows[row])
    return found.columns.table.error("its indices do not fit the name lists. Check both.")
