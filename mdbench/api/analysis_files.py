"""Placing an analysis's files in a run's output."""

from html import escape

from mdbench.core.fitted import checked_files
from mdbench.core.text import file_name

_WAY_BACK = b'<nav><a href="../../report.html#analyses">&larr; Back to the report</a></nav>\n'


def analysis_files(made: object, label: str) -> dict[str, bytes]:
    """What an analysis returned, by its path in the output folder."""
    files = checked_files(made)
    if "index.html" in files:
        files["index.html"] = _as_part_of_run(files["index.html"], label)
    return {f"analyses/{file_name(label)}/{name}": content for name, content in files.items()}


def _as_part_of_run(page: bytes, label: str) -> bytes:
    """A page of the shared look, with a way back and with its label, which no other page has.

    An analysis knows neither. A page of another look is left as it is.
    """
    if b"<main>\n<h1>" not in page:
        return page
    named = f"{escape(label)}: ".encode()
    page = page.replace(b"<title>", b"<title>" + named, 1)
    return page.replace(b"<main>\n<h1>", b"<main>\n" + _WAY_BACK + b"<h1>" + named, 1)
