"""Choosing and naming what is printed. No figure and no test changes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from mdbench.drawing.table import marked
from mdbench.errors import InputError, suggest
from mdbench.report.marks import OPTIMISTIC
from mdbench.results.from_manifest import described, nouns_of
from mdbench.results.results import Results
from mdbench.results.table_columns import COLUMNS

Spread = Literal["none", "sd", "interval"]
Names = Mapping[str, Mapping[str, str]]
"""New names, by kind and label."""
_COLUMNS = {
    "models": ("model", "reference", "grid"),
    "datasets": ("dataset",),
    "protocols": ("protocol",),
    "metrics": ("metric",),
}
_CHOSEN = {"models": "shown", "metrics": "shown_metrics"}


def selected(
    results: Results,
    methods: Sequence[str],
    names: Mapping[str, str],
    metrics: Sequence[str] = (),
    spread: Spread = "sd",
) -> Results:
    """`results` under the new `names`, with the choices in its manifest."""
    labels = _labels(results)
    _check_known(names, [label for own in labels.values() for label in own], "label")
    by_kind = {
        kind: {label: names[label] for label in own if label in names}
        for kind, own in labels.items()
    }
    choices: dict[str, Any] = {"spread": spread}
    for kind, noun, chosen in (("models", "method", methods), ("metrics", "metric", metrics)):
        old_labels = {name: label for label, name in by_kind[kind].items()}
        wanted = [each if each in labels[kind] else old_labels.get(each, each) for each in chosen]
        _check_known(wanted, labels[kind], noun)
        if kind == "metrics" and wanted and results.table["metric"].isin(wanted).sum() == 0:
            raise InputError(
                f"'{wanted[0]}' is not in the suite's metrics. Choose one that is, too."
            )
        choices[_CHOSEN[kind]] = list(dict.fromkeys(wanted))
    for kind, own in labels.items():
        _check_distinct(own, by_kind[kind])
    return _relabelled(replace(results, manifest=results.manifest | choices), by_kind)


def titled(results: Results) -> Results:
    """With each component's title, such as "Unseen papers", unless the user gave it a label."""
    manifest, names = results.manifest, {}
    for kind, labels in _labels(results).items():
        entries = manifest.get("resolved", {}).get(kind, {})
        titles = {
            label: described(manifest, kind, label).get("title", label)
            for label in labels
            if entries.get(label, {}).get("name") == label
        }
        if kind in ("protocols", "metrics"):
            titles = {label: nouns_of(manifest).worded(title) for label, title in titles.items()}
        if kind == "metrics" and "matched-auc" in labels and "matched-auc" not in entries:
            titles["matched-auc"] = "Matched AUC"  # Every run measures it, listed or not.
        uses = Counter(titles.get(label, label) for label in labels)
        names[kind] = {label: title for label, title in titles.items() if uses[title] == 1}
    return with_optimism_named(_relabelled(results, names))


def with_optimism_named(results: Results) -> Results:
    """An optimistic metric says so in its label, whatever the suite called it."""
    labels = results.table.loc[results.table["optimistic"], "metric"].unique()
    names = {each: marked(each, [OPTIMISTIC]) for each in labels if OPTIMISTIC not in each.lower()}
    return _relabelled(results, {"metrics": names})


def first_label(results: Results, kind: str, name: str) -> str:
    """The suite's label for what is now called `name`. Files are named by it."""
    return str(results.manifest.get("first_labels", {}).get(kind, {}).get(name, name))


def _labels(results: Results) -> dict[str, list[str]]:
    table = results.table
    return {
        "models": list(dict.fromkeys(table["grid"].where(table["grid"] != "", table["model"]))),
        "datasets": list(table["dataset"].unique()),
        "protocols": list(table["protocol"].unique()),
        "metrics": list(dict.fromkeys([*table["metric"], *results.matched["metric"]])),
    }


def _check_known(labels: Iterable[str], known: list[str], noun: str) -> None:
    for label in labels:
        if label not in known:
            raise InputError(f"This run has no {noun} '{label}'. {suggest(label, known)}")


def _check_distinct(labels: list[str], names: Mapping[str, str]) -> None:
    taken: dict[str, str] = {}
    for label in labels:
        name = names.get(label, label)
        if not name.strip():
            raise InputError(f"The new name of '{label}' is empty. Give it one, or leave it out.")
        if taken.setdefault(name, label) != label:
            raise InputError(
                f"'{taken[name]}' and '{label}' would both be called '{name}'. Choose another name."
            )


def _relabelled(results: Results, names: Names) -> Results:
    """With `names` in every table and in the manifest."""
    names = {kind: dict(names.get(kind, {})) for kind in _COLUMNS}
    if not any(names.values()):
        return results
    models = names["models"]
    points = zip(results.table["model"], results.table["grid"], strict=True)
    points_names = {p: models[grid] + p.removeprefix(grid) for p, grid in points if grid in models}
    names = {**names, "models": {**points_names, **models}}
    tables: dict[str, Any] = {name: getattr(results, name).copy(deep=False) for name in COLUMNS}
    for kind, columns in _COLUMNS.items():
        for table in tables.values() if names[kind] else ():
            for column in table.columns.intersection(columns):
                table[column] = table[column].map(names[kind]).fillna(table[column]).astype(str)
    return replace(results, **tables, manifest=_in_manifest(results, names))


def _in_manifest(results: Results, names: Names) -> dict[str, Any]:
    def keys(kind: str, by_label: Mapping[str, Any]) -> dict[str, Any]:
        return {names[kind].get(label, label): each for label, each in by_label.items()}

    old, new = results.manifest, dict(results.manifest)
    for part in ("resolved", "descriptions"):
        new[part] = {
            kind: keys(kind, own) if kind in names else own
            for kind, own in old.get(part, {}).items()
        }
    papers = keys("datasets", old.get("common_papers", {}))
    new["common_papers"] = {dataset: keys("protocols", own) for dataset, own in papers.items()}
    new["data"] = keys("datasets", old.get("data", {}))
    new["protocol_grids"] = keys("protocols", old.get("protocol_grids", {}))
    new["devices"] = keys("models", old.get("devices", {}))
    new["focus"] = names["models"].get(old.get("focus", ""), old.get("focus"))
    for kind, key in _CHOSEN.items():
        new[key] = [names[kind].get(label, label) for label in old.get(key, ())]
    new["first_labels"] = {
        kind: old.get("first_labels", {}).get(kind, {})
        | {name: first_label(results, kind, label) for label, name in own.items()}
        for kind, own in names.items()
    }
    return new
