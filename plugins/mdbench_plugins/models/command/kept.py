"""What a program may leave beside its scores: a history, and files."""

from collections.abc import Sequence
from pathlib import Path

from mdbench import InputError, MdbenchError
from mdbench.tables import number, read_table

MOST_HISTORY_BYTES = 20_000_000
MOST_FILE_BYTES = 1_000_000_000
_EMPTY = ("", "NA", "NaN", "nan")


def read_history(path: Path) -> list[dict[str, float]]:
    """A row for each step, without its empty cells."""
    if not path.is_file():
        return []
    _check_size("output/history.csv", [path], MOST_HISTORY_BYTES)
    try:
        header, *rows = read_table(path).rows
    except InputError as error:
        raise MdbenchError(str(error).replace(str(path), "output/history.csv")) from error
    cells = {cell for row in rows for cell in row}.difference(_EMPTY)
    has_header = all(number(name) is None for name in header)
    fits_header = all(len(row) <= len(header) for row in rows)
    if not (has_header and fits_header) or None in map(number, cells):
        raise MdbenchError(
            "output/history.csv must have a header, such as epoch,loss, and then finite numbers."
        )
    return [
        {name: float(cell) for name, cell in zip(header, row, strict=False) if cell not in _EMPTY}
        for row in rows
    ]


def read_files(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    _check_size("output/files", files, MOST_FILE_BYTES)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _check_size(name: str, files: Sequence[Path], most: int) -> None:
    if (size := sum(path.stat().st_size for path in files)) > most:
        raise MdbenchError(f"{name} has {size:,} bytes, past the limit of {most:,}. Keep less.")
