"""The methods paragraph and its references."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mdbench.report.comparison import Comparison
from mdbench.report.marks import MEANINGS
from mdbench.report.run_tables import cell_counts, settings_text, value_text
from mdbench.results.results import Results

_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([^\s,{}\\%#~]+)\s*,)", re.MULTILINE)
_KINDS = {
    "datasets": "dataset",
    "similarities": "similarity",
    "models": "model",
    "protocols": "protocol",
    "metrics": "metric",
}
_STATISTICS = {
    "corrected-t": "for splits whose training sets overlap, Student's t with the variance "
    "correction of Nadeau and Bengio",
    "t": "for splits that hold out different entities, Student's t",
    "bootstrap": "where there is one figure only, a bootstrap over diseases",
}


@dataclass(frozen=True)
class Cite:
    keys: tuple[str, ...]


Piece = str | Cite


def methods_text(
    pieces: list[Piece],
    escape: Callable[[str], str] = str,
    cite: Callable[[tuple[str, ...]], str] = lambda keys: f" [{', '.join(keys)}]",
) -> str:
    return "".join(escape(p) if isinstance(p, str) else cite(p.keys) for p in pieces)


def bibliography(manifest: dict[str, Any]) -> str:
    """BibTeX for the components of a run, each entry once."""
    entries = {
        key: entry
        for components in manifest.get("components", {}).values()
        for component in components.values()
        for key, entry in _entries(component).items()
    }
    return "".join(f"{entry}\n\n" for entry in entries.values())


def methods(results: Results, found: list[Comparison]) -> list[Piece]:
    """A paragraph that says what was run, as text and citations."""
    manifest = results.manifest
    version = " ".join(["mdbench", manifest.get("versions", {}).get("mdbench", "")]).strip()
    pieces: list[Piece] = [
        f"The suite {manifest['suite']} was run with {version} and seed {manifest['seed']}."
    ]
    if results.table.empty:
        return pieces
    for opening, kind in (
        ("The data were", "datasets"),
        ("Held-out pairs were chosen by", "protocols"),
        ("Every method met the same splits. The methods were", "models"),
        ("The similarity recipes were", "similarities"),
        ("The metrics were", "metrics"),
    ):
        if listed := list(_listed(results, kind))[1:]:
            pieces += [f" {opening} ", *listed, "."]
    return pieces + [f" {sentence}" for sentence in _caveats(results, found)]


def _listed(results: Results, kind: str) -> Iterator[Piece]:
    """The components of one kind, each behind a semicolon."""
    manifest = results.manifest
    entries = manifest.get("resolved", {}).get(kind, {})
    known = manifest.get("components", {}).get(_KINDS[kind], {})
    for label, entry in (_by_grid(results, entries) if kind == "models" else entries).items():
        yield "; "
        if kind == "similarities":
            yield from _recipe(label, entry, known)
            continue
        details = []
        if kind == "datasets" and (data := manifest.get("data", {}).get(label)):
            details.append(
                f"{data['mirnas']:,} miRNAs, {data['diseases']:,} diseases and "
                f"{data['associations']:,} known pairs"
            )
        if kind in ("protocols", "metrics"):
            summary = known.get(entry["name"], {}).get("summary", "").split(". ")[0].rstrip(".")
            details.append(summary[:1].lower() + summary[1:] if summary[1:2].islower() else summary)
        yield from _component(label, entry, known, details)


def _component(
    label: str, entry: dict[str, Any], known: dict[str, Any], details: Sequence[str] = ()
) -> Iterator[Piece]:
    name = entry["name"]
    settings = {
        key: value
        for key, value in entry.items()
        if key not in ("name", "label") and value not in (None, [], {})
    }
    described = "; ".join(filter(None, (name * (name != label), *details, settings_text(settings))))
    yield f"{label} ({described})" if described else label
    if keys := tuple(_entries(known.get(name, {}))):
        yield Cite(keys)


def _recipe(label: str, recipe: dict[str, Any], known: dict[str, Any]) -> Iterator[Piece]:
    source = "all pairs" if recipe["all-pairs"] else "the training pairs of each split"
    yield f"{label}, built from {source} (for miRNAs, "
    yield from _fusion(recipe["mirna"], known)
    yield "; for diseases, "
    yield from _fusion(recipe["disease"], known)
    yield ")"


def _fusion(fusion: dict[str, Any], known: dict[str, Any]) -> Iterator[Piece]:
    fills = fusion["fusion"] == "fill"
    if not fills:
        weights = fusion.get("weights")
        yield f"the mean, with weights {value_text(weights)}, of " if weights else "the mean of "
    for index, part in enumerate(fusion["parts"]):
        if index:
            yield ", with gaps filled by " if fills else " and "
        if "name" in part:
            yield from _component(part["label"], part, known)
        else:
            yield from ("(", *_fusion(part, known), ")")


def _by_grid(results: Results, models: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """`models` with the points of each grid as one entry, which lists the values that vary."""
    grids = dict(zip(results.table["model"], results.table["grid"], strict=True))
    points: dict[str, list[dict[str, Any]]] = {}
    for label, entry in models.items():
        grid = grids.get(label)
        points.setdefault(f"a grid of {grid}" if grid else label, []).append(entry)

    def merged(entries: list[dict[str, Any]], name: str) -> object:
        values = dict.fromkeys(value_text(entry.get(name)) for entry in entries)
        return entries[0][name] if len(values) == 1 else " or ".join(values)

    return {
        label: {name: merged(entries, name) for name in entries[0]}
        for label, entries in points.items()
    }


def _caveats(results: Results, found: list[Comparison]) -> Iterator[str]:
    ways = [text for way, text in _STATISTICS.items() if (results.table["interval"] == way).any()]
    if ways:
        yield f"Intervals (95%) and paired tests use: {'; '.join(ways)}."
    if not results.tests.empty:
        yield (
            "Each method was tested against the best and against degree, with Holm's correction "
            "within each comparison and metric."
        )
    if not results.ranks.empty:
        yield "Ranks across datasets were compared by the Friedman and Nemenyi tests at 5%."
    carriers: dict[str, dict[str, None]] = {}
    for comparison in found:
        for mark in comparison.marks.shared:
            carriers.setdefault(mark, {})[comparison.title] = None
        for model in comparison.models:
            for mark in comparison.marks.of(model):
                place = f"{comparison.grid or model} on {comparison.dataset}"
                carriers.setdefault(mark, {})[place] = None
    for mark, meaning in MEANINGS.items():
        if mark in carriers:
            yield f"Marked as {mark} ({meaning}): {', '.join(carriers[mark])}."
    for note, rows in results.table[results.table["note"] != ""].groupby("note", sort=False):
        yield f"On {', '.join(rows['dataset'].unique())}: {str(note).rstrip('.')}."
    yield cell_counts(results)


def _entries(component: dict[str, Any]) -> dict[str, str]:
    """The BibTeX entries of a component's citation, by key."""
    parts = _ENTRY.split(component.get("citation") or "")[1:]
    return {
        key: (opening + rest).strip()
        for opening, key, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    }
