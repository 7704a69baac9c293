"""Readers of users' files: csv, tsv, whitespace, workbooks, npy, npz and .mat.

Each raises `InputError`, naming the file, the place and the remedy.
"""

from mdbench.tables.columns import Columns, read_columns
from mdbench.tables.edges import Edges, edges_of
from mdbench.tables.file_table import FileTable, number, whole_number
from mdbench.tables.matrices import Matrix, matrix_of, read_matrix
from mdbench.tables.name_lists import (
    NameFile,
    NameList,
    lists_among,
    name_readings,
    of_length,
    reaching,
    read_names,
)
from mdbench.tables.name_matching import case_key, name_key, plain_name, positions
from mdbench.tables.pairs import PairColumns, is_pair_list, pair_columns, pairs_in_rows
from mdbench.tables.reading import is_wide, only_table, read_table, read_tables, read_text
from mdbench.tables.scores import read_scores
from mdbench.tables.words import (
    are_automatic,
    axis_in,
    axis_named,
    axis_of,
    heading_key,
    is_mirna,
    mostly_mirnas,
)

__all__ = [
    "Columns",
    "Edges",
    "FileTable",
    "Matrix",
    "NameFile",
    "NameList",
    "PairColumns",
    "are_automatic",
    "axis_in",
    "axis_named",
    "axis_of",
    "case_key",
    "edges_of",
    "heading_key",
    "is_mirna",
    "is_pair_list",
    "is_wide",
    "lists_among",
    "matrix_of",
    "mostly_mirnas",
    "name_key",
    "name_readings",
    "number",
    "of_length",
    "only_table",
    "pair_columns",
    "pairs_in_rows",
    "plain_name",
    "positions",
    "reaching",
    "read_columns",
    "read_matrix",
    "read_names",
    "read_scores",
    "read_table",
    "read_tables",
    "read_text",
    "whole_number",
]
