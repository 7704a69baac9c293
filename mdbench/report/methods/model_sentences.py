"""The sentences on the methods that were compared."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from mdbench.core.text import joined
from mdbench.report.marks import counted
from mdbench.report.methods.citations import Piece, cited, listed
from mdbench.report.printed_settings import (
    Entry,
    localised,
    parameters_of,
    settings_phrase,
    settings_text,
    value_text,
)
from mdbench.results.from_manifest import changed_parameters, described, floors_of, varying
from mdbench.results.results import Results

_MOST_CHANGES = 3


def model_sentences(results: Results) -> Iterator[list[Piece]]:
    manifest = results.manifest
    entries = manifest.get("resolved", {}).get("models", {})
    known = manifest.get("components", {}).get("model", {})
    floors = {labels[0] for labels in floors_of(manifest).values() if labels}
    grids = dict(zip(results.table["model"], results.table["grid"], strict=True))
    methods = [label for label in entries if label not in floors and not grids.get(label)]
    focus = manifest.get("focus", "")

    def named(label: str, entry: Entry) -> list[Piece]:
        return cited(label, known.get(entry["name"], {}))

    others = [named(label, entries[label]) for label in methods if label != focus]
    if focus in methods and others:
        yield ["We compared ", *named(focus, entries[focus]), " with ", *listed(others), "."]
    elif methods:
        verb = "compared" if len(methods) > 1 else "evaluated"
        yield [f"We {verb} ", *listed(named(label, entries[label]) for label in methods), "."]
    # The focus comes first, so that its variants are described by how they differ from it.
    in_order = sorted(
        methods, key=lambda label: (label != focus, label.lower() != entries[label]["name"])
    )
    for label in methods:
        first = next(each for each in in_order if entries[each]["name"] == entries[label]["name"])
        for sentence in (_identity(manifest, label, first), _tuning(label, entries[label])):
            if sentence:
                yield [sentence]
    for sentence in _inputs(results, methods):
        yield [sentence]
    for grid in dict.fromkeys(filter(None, grids.values())):
        points = [entries[label] for label in entries if grids.get(label) == grid]
        if points:
            yield [
                *named(f"The grid {grid}", points[0]),
                f" had {counted(len(points), 'point')}{_grid_text(points)}. Each was scored on the "
                "test folds, so none is a tuned result.",
            ]


def _identity(manifest: Mapping[str, Any], label: str, first: str) -> str:
    """What stands behind a label. `first` is the label of the first entry with the same name."""
    entry = manifest["resolved"]["models"][label]
    own = described(manifest, "models", label)
    changes = changed_parameters(manifest, first, label)
    changes = {name: value for name, value in changes.items() if name.split(".")[0] != "tune"}
    phrase = own.get("phrase", "")
    # Two programs that `command` runs share a name, and yet one is no variant of the other.
    if changes and phrase == described(manifest, "models", first).get("phrase", ""):
        if len(changes) > _MOST_CHANGES:
            return f"{label} is {first} with {len(changes)} settings changed."
        return f"{label} is {first} with {settings_phrase(localised(changes))}."
    if phrase:
        return f"{label} is {phrase}."
    if label.lower() != entry["name"] and label != own.get("title"):
        return f"{label} is the model {own.get('title', entry['name'])}."
    return ""


def _inputs(results: Results, labels: list[str]) -> Iterator[str]:
    """What the methods were given. Nobody knows that of scores which were made elsewhere."""
    external = set(results.table.loc[results.table["external"], "model"])
    takers: dict[str, list[str]] = {}
    for label in labels:
        if (own := described(results.manifest, "models", label)) and label not in external:
            takers.setdefault(_inputs_phrase(own["needs"], own["wants"]), []).append(label)
    for phrase, alike in takers.items():
        yield f"{joined(alike)} {'were' if len(alike) > 1 else 'was'} given {phrase}."


def _inputs_phrase(needs: list[str], wants: list[str]) -> str:
    inputs = ["the training pairs"]
    if "similarities" in needs + wants:
        inputs.append("the similarities")
    for names, where in ((needs, ""), (wants, ", where the dataset has it")):
        if side := [name for name in names if name != "similarities"]:
            inputs.append(f"side data ({joined(side)}{where})")
    return joined(inputs) if len(inputs) > 1 else "the training pairs alone"


def _tuning(label: str, entry: Entry) -> str:
    if not (search := parameters_of(entry).get("tune")):
        return ""
    choices = [
        f"{' and '.join(name.strip() for name in names.split(','))} ({_range_text(values)})"
        for names, values in search["over"].items()
    ]
    metric = search.get("metric", "auc")
    metric = metric["name"] if isinstance(metric, Mapping) else metric
    how = (
        f"{search['trials']} trials of Optuna"
        if search.get("method") == "optuna"
        else "grid search"
    )
    return (
        f"For {label}, we chose {joined(choices)} by {how}, on the {metric} of validation folds "
        "cut from each split's training pairs."
    )


def _range_text(values: Any) -> str:
    if isinstance(values, Mapping):
        return f"{values['low']} to {values['high']}"
    return joined(list(map(value_text, values)), "or")


def _grid_text(points: list[Entry]) -> str:
    columns = {
        " = ".join(names): [value_text(localised(point.get(names[0]))) for point in points]
        for names in varying(points)
    }
    if not columns:
        return ""
    choices = {name: list(dict.fromkeys(values)) for name, values in columns.items()}
    if math.prod(map(len, choices.values())) == len(points):
        return ", with " + joined(
            [f"{name} at {joined(each, 'or')}" for name, each in choices.items()]
        )
    # Not every combination was run.
    rows = zip(*columns.values(), strict=True)
    return ": " + "; ".join(settings_text(dict(zip(columns, row, strict=True))) for row in rows)
