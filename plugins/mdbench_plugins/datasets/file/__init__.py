"""A user's own file of associations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, Self

import numpy as np

from mdbench import AXES, Array, Axis, Data, Description, InputError, Nouns, Side, Source
from mdbench.names import case_key, entity_key, name_key, plain_name
from mdbench.tables import (
    BUNDLES,
    FileTable,
    NameList,
    is_heading,
    list_tables,
    lists_among,
    matrix_of,
    only_table,
    read_tables,
)
from mdbench_plugins.datasets.file.association_matrix import read_association_matrix
from mdbench_plugins.datasets.file.file_options import FileOptions, Part, Reading
from mdbench_plugins.datasets.file.own_split import joined_matrices, with_own_split
from mdbench_plugins.datasets.file.pair_list import read_pair_lists
from mdbench_plugins.datasets.file.questions import asking
from mdbench_plugins.datasets.resources.normalise import NAME_FILES, normalise
from mdbench_plugins.datasets.resources.side import disease_side_data, spellings, standard_side_data
from mdbench_plugins.layouts.pair_columns import is_pair_list, pairs_in_rows
from mdbench_plugins.names.rename import commonest_names, rename

_PAIR_OPTIONS = (
    "header",
    "mirna_column",
    "disease_column",
    "label_column",
    "where",
    "index_base",
    "shape",
)


class File(FileOptions):
    """Your own pair list or matrix, such as a download of HMDD v4, MNDR or RNADisease."""

    name = "file"

    names: Literal["as-written", "standard", "stems"] = "as-written"
    """`standard` takes miRBase and MeSH names. `stems` also merges a miRNA's arms and loci."""
    merge_spellings: bool = True
    """Whether `hsa-mir-21` and `miR-21` become one row, and `Gout` and `Gout.` one column. Left
    apart, they are treated as twins."""
    side: bool = False
    """Whether to look up side data by name: MeSH semantic similarity, sequences, families."""

    def files(self) -> Sequence[Path | Source]:
        lists = (file.path for file in map(self.name_file, AXES) if file)
        own = dict.fromkeys(filter(None, (*self.parts().values(), self.disease_path, *lists)))
        return [*own, *(() if self.names == "as-written" else NAME_FILES)]

    def load(self) -> Data:
        data = self._merged(self._read().data)
        return with_own_split(data) if self.test_path else data

    def unmerged(self) -> Self:
        if self.names != "as-written":
            return self
        return self.model_copy(update={"merge_spellings": False})

    def side_data(self) -> Mapping[str, Side]:
        sides = standard_side_data() if self.side else spellings()
        for axis in AXES:
            sides[f"listed-{axis}s"] = Side(
                partial(self._listed, axis), independent=True, files=self.files(), axes=(None, None)
            )
        return sides

    def side_data_by_name(self) -> Mapping[str, Side]:
        return disease_side_data() if self.side else {}

    def describe(self) -> Description:
        if self.path.is_dir():
            from mdbench_plugins.datasets.file.folder import describe_folder

            return describe_folder(self)
        return Description(list(map(self.nouns().worded, asking(File._read, self).understood)))

    def _merged(self, data: Data) -> Data:
        key = name_key if self.merge_spellings else case_key
        data = rename(data, _one_spelling(data, "mirna", key), _one_spelling(data, "disease", key))
        if self.names != "as-written":
            return normalise(data, stems=self.names == "stems")
        if not self.merge_spellings:
            return data
        mirnas = commonest_names(data, "mirna", partial(_spelling_key, self.nouns().mirna))
        return rename(data, mirnas, data.diseases)

    def _listed(self, axis: Axis, _: Data) -> Array:
        """A row for each name in the file, as a similarity without names has them: the name, and
        what the dataset calls it. Of names that were merged, the one with most pairs has that."""
        written = self._read().data
        merged = self._merged(written)
        names, degrees = written.names(axis), written.degrees(axis)
        places = merged.former_names(axis) | {name: i for i, name in enumerate(merged.names(axis))}
        rows = [[name, ""] for name in names]
        most_pairs = {places[names[row]]: row for row in np.argsort(-degrees, kind="stable")[::-1]}
        for entity, row in most_pairs.items():
            rows[row][1] = merged.names(axis)[entity]
        if self.indices is False and all(map(str.isdecimal, names)):
            rows.sort(key=lambda row: int(row[0]))
        return np.array(rows)

    def _read(self) -> Reading:
        try:
            return self._read_parts()
        except InputError as error:
            error.args = (self.nouns().worded(str(error)),)
            raise

    def _read_parts(self) -> Reading:
        if self.path.is_dir() or self.associations:
            raise InputError(
                f"{self.path}: a folder, and `associations`, are for `mdbench inspect`, which "
                "prints the suite for it. Set `path` to the file of pairs."
            )
        # The rules that tell the two sides apart put diseases in the columns.
        is_reversed = self.nouns().mirna == Nouns().disease or self.nouns().disease == Nouns().mirna
        if is_reversed and not (self.mirna_column or self.rows or self.disease_path):
            raise InputError(f"{self.path}: with these `entities`, set `mirna_column` or `rows`.")
        if self.disease_path:
            return read_pair_lists({Part.TRAINING: self._side_by_side(self.disease_path)}, self, ())
        found = {
            part: read_tables(path, self.sheet, self.encoding)
            for part, path in self.parts().items()
        }
        beside = self._lists_beside(found[Part.TRAINING])
        tables = {part: _associations_among(own, beside) for part, own in found.items()}
        lists = {part: own for part, table in tables.items() if (own := self._as_list(table))}
        if len(lists) == len(tables):
            return read_pair_lists(lists, self, beside)
        if lists:
            raise next(iter(lists.values())).error(
                "it is a list of pairs, and another file of the split is a matrix. Save them alike."
            )
        first, *others = (read_association_matrix(each, self, beside) for each in tables.values())
        matrices = dict(zip(tables, (each.data for each in (first, *others)), strict=True))
        return Reading(joined_matrices(matrices), first.understood) if others else first

    def _as_list(self, table: FileTable) -> FileTable | None:
        """`table` with a row for each pair, or None if it is a matrix."""
        for_pairs = [name for name in _PAIR_OPTIONS if getattr(self, name) not in (None, {})]
        is_matrix = self.layout == "matrix" or (not self.layout and bool(self.rows))
        if not is_matrix and (upright := pairs_in_rows(table)):
            table = upright
        elif is_matrix or not (self.layout or for_pairs or is_pair_list(table)):
            if for_pairs:
                raise table.error(f"`{for_pairs[0]}` is for pair lists, not matrices. Remove it.")
            return None
        if self.rows:
            raise table.error("`rows` is for matrices. For a pair list, set `mirna_column`.")
        if not table.rows:
            raise table.error(
                "an array of pairs has two columns or rows, or three with labels. If it is a "
                "matrix, remove the options for pair lists."
            )
        return table

    def _side_by_side(self, disease_path: Path) -> FileTable:
        """Two one-column files as one pair list."""
        left, right = (
            only_table(list_tables(path, None, self.encoding)) for path in (self.path, disease_path)
        )
        steps = [np.diff(table.lines).tolist() for table in (left, right)]
        if left.width != 1 or right.width != 1 or steps[0] != steps[1]:
            raise right.error(
                f"it and {left.path.name} must each have one column, with the same lines filled. "
                f"They have {right.shape[0]:,} and {left.shape[0]:,} rows."
            )
        columns = left.column(0), right.column(0)
        has_header = any(is_heading(cells[0], cells[1:]) for cells in columns)
        start = int(has_header if self.header is None else self.header)
        rows = list(map(list, zip(*columns, strict=True)))
        return replace(left, rows=rows[start:], lines=left.lines[start:], numbers=None)

    def _lists_beside(self, tables: Sequence[FileTable]) -> list[NameList]:
        """The lists of names that an array file holds beside its matrices."""
        if self.path.suffix.lower() not in BUNDLES:
            return []
        return lists_among(read_tables(self.path) if self.sheet else tables)


def _associations_among(tables: Sequence[FileTable], lists: Sequence[NameList]) -> FileTable:
    """Of a bundle's tables, the one that is neither a similarity nor a list of names."""
    if len(tables) == 1:
        return tables[0]
    listing = {each.table.sheet for each in lists}
    rest = [each for each in tables if each.sheet not in listing or not _is_list(each)]
    return only_table([each for each in rest if not _is_similarity(each)] or rest or tables)


def _is_list(table: FileTable) -> bool:
    return table.width == 1 or table.shape[0] == 1 or table.rows[-1][0].isdigit()


def _is_similarity(table: FileTable) -> bool:
    if table.numbers is None or table.shape[0] != table.shape[1]:
        return False
    return matrix_of(table).is_symmetric()


def _spelling_key(noun: str, name: str) -> str:
    """Spellings of a miRNA are merged. Synonyms of anything else are only grouped."""
    return entity_key(name, noun) if noun == Nouns().mirna else name


def _one_spelling(data: Data, axis: Axis, key: Callable[[str], str]) -> list[str]:
    """The commonest spelling of each name, unless it has a stray full stop that another lacks."""
    chosen = [" ".join(name.split()) for name in commonest_names(data, axis, key)]
    plain = {key(name): name for name in reversed(data.names(axis)) if name == plain_name(name)}
    return [name if name == plain_name(name) else plain.get(key(name), name) for name in chosen]
