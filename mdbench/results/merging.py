"""Finished runs as one. Each model keeps its rows, and the tests between models are made anew."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from mdbench.core.board import BOARD, Board
from mdbench.core.stored_results import STORED, reading
from mdbench.results.across_models import keys_of, with_comparisons
from mdbench.results.from_manifest import floors_of
from mdbench.results.joinable import require_same_figures, require_same_test
from mdbench.results.results import Results
from mdbench.results.stored_estimates import estimates_in
from mdbench.results.table_columns import COLUMNS, PAIRING
from mdbench.suite.joining import FinishedRun, Join

_MADE_ANEW = ("tests", "ablations", "ranks")
_OF_EACH_MODEL = [name for name in COLUMNS if name not in _MADE_ANEW]
_KINDS = dict(zip(PAIRING, ("datasets", "similarities", "models", "protocols"), strict=True))
_BY_LABEL = ("data", "devices", "protocol_grids")
_BY_KIND = ("resolved", "descriptions", "components", "common_papers")
# In BibTeX these could run a command, or spell one. An accent's command has one letter or none.
_TEX_COMMAND = re.compile(r"\\[A-Za-z@]{2,}|\^\^|#")


def opened(run: FinishedRun) -> Results:
    """With each row marked as measured elsewhere, whatever the file says of it."""
    with reading(run.folder / STORED):
        results = Results.from_stored(run.stored)
        table, manifest = results.table, results.manifest
        name = run.folder.resolve().name
        own = f"{name}, with mdbench {manifest['versions']['mdbench']}"
        sources = [f"{source}, by way of {name}" if source else own for source in table["source"]]
        components = {
            kind: {
                label: each | {"citation": _TEX_COMMAND.sub(" ", each["citation"])}
                for label, each in by_name.items()
            }
            for kind, by_name in manifest["components"].items()
        }
    with reading(run.folder / BOARD):
        estimates = estimates_in(run.board)
        for rows in (table, results.matched):
            measured = rows[rows["status"] == "ok"]
            for key, mean in zip(keys_of(measured), measured["mean"], strict=True):
                if key not in estimates or not math.isclose(estimates[key].mean, mean):
                    raise ValueError(f"it is not of the same run as {STORED}")
    return replace(
        results,
        table=table.assign(source=pd.Series(sources, dtype=str)),
        manifest=manifest | {"components": components},
        board=run.board,
    )


def chosen(join: Join, own: Mapping[str, Any]) -> Results:
    """The part of the joined results that a suite with the manifest `own` takes."""
    results = opened(join.run)
    offered, floors = results.manifest["resolved"], _floors(results.manifest)
    wanted = {kind: set(own["resolved"][kind]) for kind in (*_KINDS.values(), "metrics")}
    wanted["models"] = {*join.models, *floors}
    left_out = {kind: offered[kind].keys() - labels for kind, labels in wanted.items()}
    # How the others trained is for their own report. Drawing it would be a third of a join's time.
    taken = replace(_without(results, left_out), histories=results.histories[:0])
    if left_out["models"]:
        count = len(offered["models"]) - len(floors)
        note = (
            f"Only {count - len(left_out['models'])} of the {count} methods of "
            f"{join.run.folder.resolve().name} were joined."
        )
        taken.manifest["join_notes"] = [*taken.manifest.get("join_notes", ()), note]
    return taken


def joined(theirs: Results, own: Results, name: str) -> Results:
    """A run, and the results that it joins. A model that it fitted replaces its namesake."""
    require_same_figures(theirs, own, (name, "this run"), _floors(own.manifest))
    theirs = _without(theirs, {"models": own.manifest["resolved"]["models"].keys()})
    return _pooled([theirs, own], own.manifest)


def merged(runs: Sequence[FinishedRun]) -> Results:
    """The first run that has a figure gives it, and the first that has a focus gives that."""
    parts, names = list(map(opened, runs)), [str(run.folder) for run in runs]
    whole, name = parts[0], names[0]
    for part, other in zip(parts[1:], names[1:], strict=True):
        assert whole.board and part.board
        with reading(runs[names.index(other)].folder):
            require_same_test(whole, part.manifest, part.board.folds, (name, other))
            require_same_figures(whole, part, (name, other), part.manifest["resolved"]["models"])
            leading = whole.manifest if whole.manifest["focus"] else part.manifest
            titles = dict.fromkeys(each.manifest["suite"] for each in (whole, part))
            about = {"suite": " + ".join(titles), "description": "", "analyses": []}
            whole, name = _pooled([whole, part], leading | about), f"{name} with {other}"
    return whole


def _floors(manifest: Mapping[str, Any]) -> list[str]:
    return [floor for floor, labels in floors_of(manifest).items() if floor in labels]


def _without(results: Results, labels: Mapping[str, Collection[str]]) -> Results:
    """`labels` has those to leave out, by kind."""
    tables: dict[str, Any] = {}
    for name in _OF_EACH_MODEL:
        rows = getattr(results, name)
        for column, kind in (_KINDS | {"metric": "metrics"}).items():
            # Every run measures matched-auc, whether or not it lists it.
            if column in rows and (name, column) != ("matched", "metric"):
                rows = rows[~rows[column].isin(labels.get(kind, ()))]
        tables[name] = rows
    manifest = dict(results.manifest)
    for part in ("resolved", "descriptions"):
        manifest[part] = {
            kind: _except(own, labels.get(kind, ())) for kind, own in manifest[part].items()
        }
    for part, kind in zip(_BY_LABEL, ("datasets", "models", "protocols"), strict=True):
        manifest[part] = _except(manifest[part], labels.get(kind, ()))
    names = {entry["name"] for entry in manifest["resolved"]["models"].values()}
    models = manifest["components"]["model"]
    manifest["components"] = {"model": _except(models, models.keys() - names)}
    return replace(results, **tables, manifest=manifest)


def _except(by_label: Mapping[str, Any], labels: Collection[str]) -> dict[str, Any]:
    return {label: each for label, each in by_label.items() if label not in labels}


def _pooled(parts: Sequence[Results], leading: Mapping[str, Any]) -> Results:
    manifest = _manifest([each.manifest for each in parts], leading)
    tables: dict[str, Any] = {
        name: _rows([getattr(each, name) for each in parts], manifest) for name in _OF_EACH_MODEL
    }
    boards = [each.board for each in parts if each.board]
    listed = {*keys_of(tables["table"]), *keys_of(tables["matched"])}
    # What is first in the tables must be first here too.
    estimates = _first(
        {each.key: each for each in board.estimates if each.key in own}
        for part, board in zip(parts, boards, strict=True)
        for own in [listed & {*keys_of(part.table), *keys_of(part.matched)}]
    )
    places = {(key.dataset, key.protocol) for key in listed}
    folds = _first({(f.dataset, f.protocol): f for f in board.folds} for board in boards)
    board = Board(
        folds=[each for place, each in folds.items() if place in places],
        estimates=list(estimates.values()),
        shares=_first(each.shares for each in boards),
    )
    whole = replace(parts[-1], **tables, manifest=manifest, board=board)
    return with_comparisons(whole, estimates_in(board))


def _first[Key, Value](mappings: Iterable[Mapping[Key, Value]]) -> dict[Key, Value]:
    """Each key's first value."""
    found: dict[Key, Value] = {}
    for mapping in mappings:
        found |= {key: value for key, value in mapping.items() if key not in found}
    return found


def _manifest(parts: Sequence[Mapping[str, Any]], leading: Mapping[str, Any]) -> dict[str, Any]:
    manifest = dict(leading)
    for key in _BY_LABEL:
        manifest[key] = _first([leading[key], *(each[key] for each in parts)])
    for key in _BY_KIND:
        every = [leading[key], *(each[key] for each in parts)]
        kinds = dict.fromkeys(kind for each in every for kind in each)
        manifest[key] = {kind: _first(each.get(kind, {}) for each in every) for kind in kinds}
    manifest["resolved"]["analyses"] = leading["resolved"]["analyses"]
    # The order of one run that listed them all: part by part, and then the floors.
    models = _first(each["resolved"]["models"] for each in parts)
    floors = _floors({"resolved": {"models": models}})
    manifest["resolved"]["models"] = _except(models, floors) | {
        each: models[each] for each in floors
    }
    notes = (note for each in parts for note in each.get("join_notes", ()))
    manifest["join_notes"] = list(dict.fromkeys(notes))
    if focus := manifest["focus"]:
        method = {
            label: each["method"] for label, each in manifest["descriptions"]["models"].items()
        }
        manifest["variants"] = [
            label
            for label in manifest["resolved"]["models"]
            if label in leading["variants"] or (label != focus and method[label] == method[focus])
        ]
    return manifest


def _rows(tables: Sequence[pd.DataFrame], manifest: Mapping[str, Any]) -> pd.DataFrame:
    """Each figure's rows from the first table that has any, in the order of a plan."""
    rows = pd.concat(tables, keys=range(len(tables)), names=["part", None]).reset_index("part")
    key = [column for column in (*PAIRING, "metric") if column in rows]
    rows = rows[rows["part"] == rows.groupby(key)["part"].transform("min")].drop(columns="part")

    def place(labels: pd.Series) -> pd.Series:
        listed = manifest["resolved"][_KINDS[str(labels.name)]]
        return labels.map({label: index for index, label in enumerate(listed)}).astype(float)

    order = ["dataset", "protocol", "similarity", "model"]
    return rows.reset_index(drop=True).sort_values(order, key=place, ignore_index=True)
