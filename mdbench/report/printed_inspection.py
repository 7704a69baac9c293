"""An inspection, for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import yaml

from mdbench.core.nouns import MIRNA, Nouns
from mdbench.core.parts import AXES
from mdbench.core.text import printable

_MOST_UNUSED = 20


def folder_lines(summary: Mapping[str, Any], more: Iterable[str] = ()) -> Iterator[str]:
    """A suite file, with all that was found of a folder in its comments."""
    for line in (*_file_lines(summary["files"]), "", *summary_lines(summary), *more):
        yield _comment(line)
    if summary["questions"]:
        yield from map(_comment, ("", "Left out until you have answered:"))
        yield from (_comment(f"  {question}") for question in summary["questions"])
    yield from map(_comment, ("", "Save this as suite.yaml, and run `mdbench run suite.yaml`."))
    yield "# `side: true` on the dataset gives `leak-free` MeSH similarity, looked up by name."
    if len(summary["suite"]["similarities"]) > 1:
        yield "# The recipe `supplied` has the folder's matrices, and is marked as leaking."
        yield "# One that you know to owe nothing to the associations may go in a leak-free recipe."
    # Escapes keep a path whole in whatever encoding the output is redirected.
    text = yaml.safe_dump({"suites": {"folder": summary["suite"]}}, sort_keys=False, width=1000)
    yield from text.splitlines()


def _comment(line: str) -> str:
    return f"# {printable(line)}".rstrip()


def _file_lines(files: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    unused = [each for each in files if each["role"] == "not used"]
    for each in files[: len(files) - len(unused) + _MOST_UNUSED]:
        yield f"{each['role']}: {each['file']}"
        yield from textwrap.wrap(
            each["detail"], 96, initial_indent="    ", subsequent_indent="    "
        )
    if len(unused) > _MOST_UNUSED:
        yield f"not used: {len(unused) - _MOST_UNUSED:,} more, which --json lists"


def summary_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    nouns = Nouns(*summary["entities"])
    yield nouns.worded(
        f"{summary['mirnas']:,} miRNAs x {summary['diseases']:,} diseases, "
        f"{summary['associations']:,} associations (density {summary['density']:.2%})"
    )
    yield from summary["understood"]
    if sizes := summary["own_split"]:
        yield f"Its own split: {', '.join(f'{count:,} {part}' for part, count in sizes.items())}."
    for axis, title in zip(AXES, nouns, strict=True):
        spread = summary["degrees"][axis]
        yield ""
        yield (
            f"Pairs per {title}: {spread['min']} to {spread['max']}, median {spread['median']:g}; "
            f"{spread['with_none']} with none, {spread['with_one']} with one"
        )
        yield from (f"  {degree:>6}  {name}" for name, degree in spread["largest"].items())
    yield ""
    if nouns.mirna == MIRNA:
        like = summary["mirna_like_names"]
        hint = "" if like else ". If they are something else, set `entities`"
        yield f"Written as miRNA names are: {like:,} of {summary['mirnas']:,}{hint}"
    if summary["evidence"]:
        yield f"Evidence: {', '.join(summary['evidence'])}"
    if summary["notes"]:
        yield "On loading (--notes lists each):"
        yield from (f"  {note}" for note in summary["notes"])
    yield from _side_lines(summary["side_data"])


def _side_lines(side_data: Mapping[str, Any]) -> Iterator[str]:
    if unread := [name for name, found in side_data.items() if not found]:
        yield f"Side data: {', '.join(unread)} (--coverage looks the names up)"
    if any(side_data.values()):
        yield "Covered by side data:"
    for name, found in side_data.items():
        if found:
            covered = found.get("unavailable") or f"{found['covered']:,} of {found['of']:,}"
            yield f"  {name}: {covered}"


def note_lines(notes: pd.DataFrame) -> Iterator[str]:
    for axis, action, name, detail in notes.itertuples(index=False):
        yield f"{axis} {action}: '{name}'" + (detail and f" ({detail})")
