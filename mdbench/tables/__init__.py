"""Readers of users' files: csv, tsv, whitespace, workbooks, npy, npz and .mat.

Each raises `InputError`, naming the file, the place and the remedy.
"""

from mdbench.tables.columns import Columns, read_columns
from mdbench.tables.matrices import Matrix, matrix_of, read_matrix
from mdbench.tables.names import NameList, name_key, positions, read_names
from mdbench.tables.pairs import PairColumns, is_pair_list, pair_columns
from mdbench.tables.reading import read_table, read_text
from mdbench.tables.scores import read_scores
from mdbench.tables.table import FileTable, number
from mdbench.tables.words import axis_named, heading_key, is_mirna, mostly_mirnas

__all__ = [
    "Columns",
    "FileTable",
    "Matrix",
    "NameList",
    "PairColumns",
    "axis_named",
    "heading_key",
    "is_mirna",
    "is_pair_list",
    "matrix_of",
    "mostly_mirnas",
    "name_key",
    "number",
    "pair_columns",
    "positions",
    "read_columns",
    "read_matrix",
    "read_names",
    "read_scores",
    "read_table",
    "read_text",
]
