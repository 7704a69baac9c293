"""From a file of names to the column that holds them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mdbench.errors import InputError
from mdbench.tables.binary import ARRAYS, WORKBOOKS
from mdbench.tables.columns import Columns, header_with
from mdbench.tables.file_table import FileTable, filled, mostly_numbers, number, whole_number
from mdbench.tables.list_tops import MOST_ABOVE, is_heading
from mdbench.tables.reading import decode, read_tables, split
from mdbench.tables.words import are_sequences, axis_of, heading_key, is_rna, numbers_rows

_QUOTED = re.compile(r'"[^"]*"')
_LITERAL = re.compile(r"'([^']*)'|\"([^\"]*)\"")
_BARE_COMMA = re.compile(r",(?! )")
_NUMBERED_WITH_SPACES = (
    re.compile(r'"?(\d{1,9})"?[.):]? +(.+)'),
    re.compile(r"(.+?) +(\d{1,9})"),
)
_NAME_HEADING = re.compile(r"(name|symbol)s?$|^(mirna|disease)s?$")
_IDENTIFIER = re.compile(r"[A-Za-z]*[:_]?[A-Z]?\d{3,}")


@dataclass(frozen=True, eq=False)
class NameColumn:
    """Where a table has its names."""

    table: FileTable
    index: int
    start: int = 0
    """The row below the table's header, if it has one."""
    numbers: list[int] | None = None
    """The number that each is listed under."""


def list_tables(path: Path, sheet: str | None, encoding: str | None) -> list[FileTable]:
    """As `read_tables`, but a comma or a space in a name does not cut it."""
    if path.suffix.lower() in (*WORKBOOKS, *ARRAYS):
        return read_tables(path, sheet)
    text, read_as = decode(path, encoding)
    table = _text_table(path, text)
    if not table.rows:
        raise InputError(f"{path}: it has no names. List one on each line.")
    return [replace(table, encoding=read_as)]


def _text_table(path: Path, text: str) -> FileTable:
    lines = {
        place: line.rstrip()
        for place, line in enumerate(text.split("\n"), 1)
        if line.strip(',;\t" ') and not line.startswith("```")
    }
    if listed := _in_one_line(text.strip()):
        return FileTable(path, [listed], [1])
    separator = _separator(list(lines.values()))
    if separator is None:
        return FileTable(path, _cut_at_numbers(list(lines.values())), list(lines))
    table = split(path, text, separator)
    return _with_whole_names(table, lines) if separator == "," else table


def _in_one_line(text: str) -> list[str]:
    """The names of a list as Python or JSON prints it, or of RNAs with spaces between them."""
    if text.startswith("[") and text.endswith("]"):
        return [single or double for single, double in _LITERAL.findall(text)]
    words = [] if "\n" in text else text.split(" ")
    return words if all(is_rna(word) and "," not in word for word in words) else []


def _separator(lines: Sequence[str]) -> str | None:
    sample = [_QUOTED.sub("x", line) for line in lines[-200:]]

    def is_usual(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(line)) for line in sample) > len(sample)

    for separator in "\t;|":
        if is_usual(re.compile(re.escape(separator)).search):
            return separator
    if is_usual(_BARE_COMMA.search) or (len(sample) == 1 and sample[0].count(",") > 1):
        return ","
    # A comma and a space are usual within a disease's name, but not beside a number or an RNA.
    if is_usual(lambda line: ", " in line and _has_plain_end(line.split(", "))):
        return ","
    return None


def _has_plain_end(cells: Sequence[str]) -> bool:
    ends = cells[0].strip(), cells[-1].strip()
    return any(end.isdigit() or is_rna(end) or _IDENTIFIER.fullmatch(end) for end in ends)


def _with_whole_names(table: FileTable, lines: dict[int, str]) -> FileTable:
    """`table`, with the names joined again whose commas were not in quotation marks."""
    unquoted = [_QUOTED.sub("x", line) for line in lines.values()]
    widths = Counter(len(_BARE_COMMA.split(line)) for line in unquoted)
    width = widths.most_common(1)[0][0]
    if width == 1:
        width = min(map(len, table.rows[len(table.rows) // 2 :]))
    rows = []
    for place, row in zip(table.lines, table.rows, strict=True):
        line = lines.get(place, '"')
        if any(row[width:]) and '"' not in line:
            row = _BARE_COMMA.split(line)
            if len(row) != width == 2:
                is_number_last = line.rpartition(",")[2].strip().isdigit()
                row = line.rsplit(",", 1) if is_number_last else line.split(",", 1)
        rows.append(list(map(str.strip, row)))
    return replace(table, rows=rows)


def _cut_at_numbers(lines: Sequence[str]) -> list[list[str]]:
    """A cell for each line, or two where a space parts a running number from the name."""
    lines = [line.strip() for line in lines]
    for index, pattern in enumerate(_NUMBERED_WITH_SPACES):
        matches = [pattern.fullmatch(line) for line in lines]
        found = [match.groups() for match in matches if match]
        numbers, names = ({each[side] for each in found} for side in (index, 1 - index))
        counts_up = len(numbers) > 1 and max(map(int, numbers)) <= len(lines)
        # In "Disease 1, Disease 2" the number is part of the name.
        if counts_up and 2 * len(names) > max(len(found), 2) and 2 * len(found) >= len(lines):
            rows = (m.groups() if m else [line] for m, line in zip(matches, lines, strict=True))
            return [list(map(_unquoted, row)) for row in rows]
    return [[_unquoted(line)] for line in lines]


def _unquoted(name: str) -> str:
    name = name.strip()
    if len(name) > 1 and name[0] == name[-1] == '"':
        return name[1:-1].replace('""', '"').strip()
    return name


def name_column(table: FileTable, column: int | str | None) -> NameColumn:
    table = _upright(table)
    used = [index for index in range(table.width) if any(table.column(index))]
    if len(used) == 1 and column is None:
        return NameColumn(table, used[0])
    top = table.rows[: min(MOST_ABOVE, len(table.rows) // 2)]
    if column is None and not any(filled(row) > 1 for row in table.rows[len(top) :]):
        return NameColumn(table, used[0])
    if table.rows[-1][0].casefold() in ("total", "totals", "sum"):
        table = replace(table, rows=table.rows[:-1], lines=table.lines[:-1])
    header = header_with(table, [column]) if isinstance(column, str) else None
    start = _below_header(table, used) if header is None else header + 1
    headings = table.rows[start - 1] if start and filled(table.rows[start - 1]) else []
    columns = Columns(table, start, headings if len(headings) >= table.width else ())
    numbering = _numbering(columns, used)
    if column is None:
        chosen = _names_among(columns, [i for i in used if i != numbering and any(columns[i])])
    else:
        chosen = columns.find(column)
    numbers = None if numbering is None or numbering == chosen else _numbers(columns, numbering)
    return NameColumn(table, chosen, start, numbers)


def _upright(table: FileTable) -> FileTable:
    """`table`, or a row for each cell if it is all one row."""
    if table.numbers is not None and table.shape[0] == 1:
        table = replace(table, rows=[[f"{each:.15g}" for each in table.numbers[0]]])
    if not table.rows:
        raise table.error("it is a matrix, not a list of names. Check the path.")
    row = table.rows[0]
    is_numbered_name = len(row) == 2 and row[0].isdigit()
    if len(table.rows) > 1 or filled(row) < 2 or is_numbered_name:
        return table
    cells = [[cell] for cell in row if cell]
    return replace(table, rows=cells, lines=[table.lines[0]] * len(cells))


def _below_header(table: FileTable, used: Sequence[int]) -> int:
    columns = [table.column(index) for index in used]
    later = [cells[min(len(cells) // 2 + 1, len(cells) - 1) :] for cells in columns]
    counting = [cells for cells, end in zip(columns, later, strict=True) if _are_distinct(end)]
    start = 0
    for row in range(min(len(table.rows) - 1, MOST_ABOVE)):
        cells = [each[row] for each in columns]
        if any(map(is_rna, cells)):
            break
        if counting and whole_number(counting[0][row]) is not None and filled(cells) > 1:
            # pandas heads its columns 0, 1, 2 where they have no names.
            is_automatic = all(number(cell) is not None for cell in filter(None, cells))
            return row + 1 if is_automatic and not all(map(mostly_numbers, later)) else row
        if any(is_heading(each[row], each[row + 1 :]) for each in columns):
            start = row + 1
    if counting and start == 0:
        return next(row for row, cell in enumerate(counting[0]) if whole_number(cell) is not None)
    return start


def _are_distinct(cells: Sequence[str]) -> bool:
    """Whether `cells` are small whole numbers, no two alike, and so could number a list."""
    numbers = set(map(whole_number, cells))
    if None in numbers or len(numbers) < len(cells) or any(map(_has_leading_zero, cells)):
        return False
    return max(filter(None, numbers), default=0) < 100_000


def _has_leading_zero(cell: str) -> bool:
    return bool(re.match(r"0\d", cell))


def _numbering(columns: Columns, used: Sequence[int]) -> int | None:
    """The column that numbers the names. One that pandas added gives way to any other."""

    def counts_up(index: int) -> bool:
        numbers = sorted(whole_number(cell) or 0 for cell in columns[index])
        return numbers[0] in (0, 1) and numbers[-1] - numbers[0] == len(numbers) - 1

    def heading(index: int) -> str:
        return heading_key(columns.headings[index]) if columns.headings else ""

    numeric = [index for index in used if mostly_numbers(columns[index])]
    running = [index for index in numeric if _are_distinct(columns[index]) and counts_up(index)]
    own = [
        index for index in running if numbers_rows(heading(index)) and "unn" not in heading(index)
    ]
    keys = [
        index
        for index in numeric
        if (numbers_rows(heading(index)) or (not heading(index) and len(used) == 2) or index == 0)
        and not any(map(_has_leading_zero, columns[index]))
    ]
    return next(iter(own or running or keys), None)


def _numbers(columns: Columns, index: int) -> list[int]:
    numbers: dict[int, None] = {}
    for row, cell in enumerate(columns[index]):
        value = whole_number(cell)
        if value is None or value in numbers:
            problem = f"'{cell}' does not number a name. Give each a whole number of its own."
            raise columns.error(problem, row)
        numbers[value] = None
    return list(numbers)


def _names_among(columns: Columns, choices: list[int]) -> int:
    """The only column of varied text, or else the only one that is headed or spelt as names are."""
    if all(are_sequences(columns[index]) for index in choices):
        raise columns.table.error("it has sequences, but no names. Give the list of names.")
    texts = [
        index
        for index in choices
        if not (mostly_numbers(columns[index]) or are_sequences(columns[index]))
        and 2 * len(set(columns[index])) > len(columns[index])
    ] or choices
    headings = [heading_key(each) for each in columns.headings]
    named = [i for i in texts if headings and _NAME_HEADING.search(headings[i])]
    plain = [index for index in texts if axis_of(columns[index])]
    # MI0000060 and hsa-let-7a-1 both name a miRNA.
    in_words = [index for index in plain if not _IDENTIFIER.fullmatch(columns[index][0])]
    for found in (texts, named, plain, in_words):
        if len(found) == 1:
            return found[0]
    raise columns.table.question(
        f"{' or '.join(map(columns.title, texts[:4]))} could hold the names. Give the list as "
        "`{path: FILE, column: HEADING}`, or with the column's number from 1.",
        ({"column": columns.option_for(index)} for index in texts[:4]),
    )
