"""Choosing and renaming methods for print. No figure and no test changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from mdbench.drawing.table import marked
from mdbench.errors import InputError
from mdbench.report.marks import OPTIMISTIC
from mdbench.results.results import Results
from mdbench.results.table_columns import COLUMNS


def selected(results: Results, methods: Sequence[str], names: Mapping[str, str]) -> Results:
    """`results` under the new `names`, with `methods` as the manifest's "shown"."""
    table = results.table
    grids = table.loc[table["grid"] != "", "grid"]
    known = list(dict.fromkeys([*table.loc[table["grid"] == "", "model"], *grids]))
    _check_names(names, known)
    _check_known([label for label in methods if label not in names.values()], known)
    shown = list(dict.fromkeys(names.get(label, label) for label in methods))
    points = {
        point: names[grid] + point.removeprefix(grid)
        for point, grid in zip(table["model"], table["grid"], strict=True)
        if grid in names
    }
    names = {**points, **names}
    results = _relabelled(results, names, ["model", "reference", "grid"], "models")
    if focus := results.manifest.get("focus"):
        results = replace(results, manifest=results.manifest | {"focus": names.get(focus, focus)})
    return replace(results, manifest=results.manifest | {"shown": shown})


def shown_in(results: Results) -> list[str]:
    """The methods to show, in their order. If it is empty, all are."""
    return list(results.manifest.get("shown", ()))


def with_optimism_named(results: Results) -> Results:
    """An optimistic metric says so in its label, whatever the suite called it."""
    labels = results.table.loc[results.table["optimistic"], "metric"].unique()
    names = {label: marked(label, [OPTIMISTIC]) for label in labels if OPTIMISTIC not in label}
    return _relabelled(results, names, ["metric"], "metrics")


def _check_known(labels: Iterable[str], known: list[str]) -> None:
    for label in labels:
        if label not in known:
            close = get_close_matches(label.lower(), known, n=1)
            hint = f"Did you mean '{close[0]}'? " if close else ""
            raise InputError(
                f"This run has no method '{label}'. {hint}It has: {', '.join(known) or 'none'}."
            )


def _check_names(names: Mapping[str, str], known: list[str]) -> None:
    _check_known(names, known)
    taken: dict[str, str] = {}
    for label in known:
        name = names.get(label, label)
        if not name.strip():
            raise InputError(f"The new name of '{label}' is empty. Give it one, or leave it out.")
        if taken.setdefault(name, label) != label:
            raise InputError(
                f"'{taken[name]}' and '{label}' would both be called '{name}'. Choose another name."
            )


def _relabelled(
    results: Results, names: Mapping[str, str], columns: list[str], kind: str
) -> Results:
    """With `names` in those `columns` of every table, and in that `kind` of the manifest."""
    if not names:
        return results
    tables: dict[str, Any] = {
        name: getattr(results, name).replace({column: {**names} for column in columns})
        for name in COLUMNS
    }
    manifest = dict(results.manifest)
    for part in ("resolved", "descriptions"):
        kinds = manifest.get(part, {})
        entries = {names.get(label, label): each for label, each in kinds.get(kind, {}).items()}
        manifest[part] = kinds | {kind: entries}
    return replace(results, **tables, manifest=manifest)
