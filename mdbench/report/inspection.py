"""An inspection, for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd


def summary_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    yield (
        f"{summary['mirnas']:,} miRNAs x {summary['diseases']:,} diseases, "
        f"{summary['associations']:,} associations (density {summary['density']:.2%})"
    )
    yield from summary["understood"]
    for axis, title in (("mirna", "miRNA"), ("disease", "disease")):
        spread = summary["degrees"][axis]
        yield ""
        yield (
            f"Pairs per {title}: {spread['min']} to {spread['max']}, median {spread['median']:g}; "
            f"{spread['with_none']} with none, {spread['with_one']} with one"
        )
        yield from (f"  {degree:>6}  {name}" for name, degree in spread["largest"].items())
    yield ""
    yield f"Written as miRNA names are: {summary['mirna_like_names']:,} of {summary['mirnas']:,}"
    if summary["evidence"]:
        yield f"Evidence: {', '.join(summary['evidence'])}"
    if summary["notes"]:
        yield "On loading (--notes lists each):"
        yield from (f"  {note}" for note in summary["notes"])
    yield from _side_lines(summary["side_data"])


def _side_lines(side_data: Mapping[str, Any]) -> Iterator[str]:
    if not any(side_data.values()):
        yield f"Side data: {', '.join(side_data) or 'none'} (--coverage looks the names up)"
        return
    yield "Covered by side data:"
    for name, found in side_data.items():
        yield f"  {name}: " + (
            found.get("unavailable") or f"{found['covered']:,} of {found['of']:,}"
        )


def note_lines(notes: pd.DataFrame) -> Iterator[str]:
    for axis, action, name, detail in notes.itertuples(index=False):
        yield f"{axis} {action}: '{name}'" + (detail and f" ({detail})")
