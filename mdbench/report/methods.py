"""The methods paragraph and its references."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mdbench.report.comparison import Comparison
from mdbench.report.explanations import FLOORS, joined, matched_meaning
from mdbench.report.marks import MEANINGS
from mdbench.report.run_tables import cell_counts, settings_text, value_text
from mdbench.results.results import Results
from mdbench.results.settings import is_supplied, varying
from mdbench.results.uncertainty import METHOD

_ENTRY = re.compile(r"^\s*(@\w+\s*\{\s*([^\s,{}\\%#~]+)\s*,)", re.MULTILINE)
_KINDS = {
    "datasets": "dataset",
    "similarities": "similarity",
    "models": "model",
    "protocols": "protocol",
    "metrics": "metric",
}
_STATISTICS = {
    METHOD: "Student's t, with a variance that is clustered by miRNA and by disease and counts "
    "held-out pairs and candidates, each once however many splits share it",
    # Results of format 1 have these two.
    "corrected-t": "for splits whose training sets overlap, Student's t with the variance "
    "correction of Nadeau and Bengio",
    "bootstrap": "where there is one figure only, a bootstrap over diseases",
}
EARLIER_METHODS = (
    "An earlier mdbench measured these results. Its intervals can be too narrow, and its p-values "
    "too small: Friedman's is a chi-squared approximation, and tests against the best do not allow "
    "for its selection. It did not look for held-out pairs that training has under another name. "
    "Its top-k figures and ap-all mean nothing where negatives were sampled. Run the suite again."
)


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
        for index, described in enumerate(_described(results, kind)):
            pieces += ["; " if index else f" {opening} ", *described]
        if manifest.get("resolved", {}).get(kind):
            pieces.append(".")
    sentences = (*_yardsticks(results, found), *_caveats(results, found))
    return pieces + [f" {sentence}" for sentence in sentences]


def _described(results: Results, kind: str) -> Iterator[Iterator[Piece]]:
    """A description of each component of one kind."""
    manifest = results.manifest
    entries = manifest.get("resolved", {}).get(kind, {})
    known = manifest.get("components", {}).get(_KINDS[kind], {})
    if kind == "models":
        yield from _models(results, entries, known)
    elif kind == "similarities":
        # A recipe that ran only to measure what leaks add has no row.
        for label in results.table["similarity"].unique():
            if label in entries:
                yield _recipe(label, entries[label], known)
    else:
        for label, entry in entries.items():
            if kind == "datasets":
                detail = _size(manifest.get("data", {}).get(label))
            else:
                detail = _summary(known.get(entry["name"], {}))
            yield _component(label, entry, known, [detail])


def _size(data: dict[str, Any] | None) -> str:
    if data is None:
        return ""
    return (
        f"{data['mirnas']:,} miRNAs, {data['diseases']:,} diseases and "
        f"{data['associations']:,} known pairs"
    )


def _summary(component: dict[str, Any]) -> str:
    """The first sentence of a component's summary, as a clause."""
    sentence: str = component.get("summary", "").split(". ")[0].rstrip(".")
    opens_with_acronym = not sentence[1:2].islower()
    return sentence if opens_with_acronym else sentence[0].lower() + sentence[1:]


def _component(
    label: str, entry: dict[str, Any], known: dict[str, Any], details: Sequence[str] = ()
) -> Iterator[Piece]:
    name = entry["name"]
    settings = {
        key: value
        for key, value in entry.items()
        if key not in ("name", "label", "origin", "vouched-by") and value not in (None, [], {})
    }
    other_name = "" if name == label else name
    described = "; ".join(filter(None, (other_name, *details, settings_text(settings))))
    yield f"{label} ({described})" if described else label
    if keys := tuple(_entries(known.get(name, {}))):
        yield Cite(keys)


def _recipe(label: str, recipe: dict[str, Any], known: dict[str, Any]) -> Iterator[Piece]:
    pairs = "all pairs" if recipe["all-pairs"] else "the training pairs of each split"
    yield f"{label} (for miRNAs, "
    yield from _fusion(recipe["mirna"], known, pairs)
    yield "; for diseases, "
    yield from _fusion(recipe["disease"], known, pairs)
    yield ")"


def _fusion(fusion: dict[str, Any], known: dict[str, Any], pairs: str) -> Iterator[Piece]:
    fills = fusion["fusion"] == "fill"
    if not fills:
        weights = fusion.get("weights")
        yield f"the mean, with weights {value_text(weights)}, of " if weights else "the mean of "
    for index, part in enumerate(fusion["parts"]):
        if index:
            yield ", with gaps filled by " if fills else " and "
        if "name" in part:
            yield from _component(part["label"], part, known, [_origin(part, pairs)])
        else:
            yield from ("(", *_fusion(part, known, pairs), ")")


def _origin(part: dict[str, Any], pairs: str) -> str:
    """Where a similarity came from. `pairs` names those that the recipe may build on."""
    if is_supplied(part):
        voucher = part.get("vouched-by")
        if voucher == "the user" or (part.get("independent") and not voucher):
            voucher = "the suite's author"
        if voucher:
            return f"supplied, and independent of the associations on the word of {voucher}"
        return "supplied, with nobody's word that it is independent of the associations"
    if "origin" not in part:  # A manifest of format 1 does not say which parts use pairs.
        return f"any pairs that it uses being {pairs}"
    return f"built from {pairs}" if part["origin"] == "pairs" else "from side data, with no pairs"


def _models(
    results: Results, entries: dict[str, dict[str, Any]], known: dict[str, Any]
) -> Iterator[Iterator[Piece]]:
    """A description of each model, in which the points of a grid count as one."""
    grids = dict(zip(results.table["model"], results.table["grid"], strict=True))
    points: dict[str, list[dict[str, Any]]] = {}
    for label, entry in entries.items():
        grid = grids.get(label)
        points.setdefault(f"a grid of {grid}" if grid else label, []).append(entry)
    for label, own in points.items():
        tied = varying(own)
        unsettled = {name for names in tied for name in names} | _tuned(own[0])
        unsettled = {name.replace("_", "-") for name in unsettled} - {"name"}
        fixed = {k: v for k, v in own[0].items() if k.replace("_", "-") not in unsettled}
        yield _component(label, fixed, known, [_grid_text(own, tied)])


def _tuned(entry: dict[str, Any]) -> set[str]:
    """The parameters that tuning sets, so that their values in `entry` were not used."""
    keys = entry.get("tune", {}).get("over", {})
    return {name.strip() for key in keys for name in key.split(",")}


def _grid_text(points: list[dict[str, Any]], tied: list[list[str]]) -> str:
    columns = {
        " = ".join(names): [value_text(point.get(names[0])) for point in points] for names in tied
    }
    choices = {name: list(dict.fromkeys(values)) for name, values in columns.items()}
    if not tied or math.prod(map(len, choices.values())) == len(points):
        return settings_text({name: " or ".join(values) for name, values in choices.items()})
    # Not every combination was run.
    rows = zip(*columns.values(), strict=True)
    return ", or ".join(settings_text(dict(zip(columns, row, strict=True))) for row in rows)


def _yardsticks(results: Results, found: list[Comparison]) -> Iterator[str]:
    """What shows how much of a figure is popularity, or a paper that was partly seen."""
    for floor, meaning in FLOORS.items():
        if protocols := list(dict.fromkeys(c.protocol for c in found if floor in c.floors)):
            yield f"The floor {floor}, which {meaning}, ran under {joined(protocols)}."
    for label in results.matched["metric"].unique():
        yield matched_meaning(label)
    shares = dict.fromkeys(
        f"{comparison.common_papers:.1%} on {comparison.dataset} under {comparison.protocol}"
        for comparison in found
        if comparison.common_papers is not None
    )
    if shares:
        yield f"Held-out pairs with a paper in common with training were {joined(list(shares))}."


def _caveats(results: Results, found: list[Comparison]) -> Iterator[str]:
    ways = [text for way, text in _STATISTICS.items() if (results.table["interval"] == way).any()]
    if ways:
        yield f"Intervals (95%) and paired tests use: {'; '.join(ways)}."
    earlier = results.measured_in == 1
    if not results.tests.empty:
        selection = "" if earlier else ", which allows for the selection of the best"
        yield (
            "Each method was tested against the best and against each floor, with Holm's "
            f"correction within each comparison and metric{selection}."
        )
    for reason in results.table["untested"].unique():
        if reason:
            yield f"There is no interval and no test where {reason}."
    if not results.ranks.empty:
        how = "" if earlier else ", by permutation of the ranks"
        yield f"Ranks across datasets were compared by the Friedman and Nemenyi tests at 5%{how}."
    if earlier:
        yield EARLIER_METHODS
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
