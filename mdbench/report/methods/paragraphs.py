"""The methods text: a paragraph each on the data, the methods and the statistics."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from mdbench.core.nouns import Nouns, plural
from mdbench.core.text import as_clause, joined
from mdbench.drawing.table import LEAKS, Table
from mdbench.report.classification_table import threshold_phrase
from mdbench.report.comparison import Comparison, thresholded_metrics
from mdbench.report.marks import (
    FLOORS,
    GRID_POINT,
    JOINED,
    MATCHED,
    MEANINGS,
    OPTIMISTIC,
    WAYS,
    counted,
)
from mdbench.report.methods.citations import Piece, Reference, cited, listed
from mdbench.report.methods.model_sentences import model_sentences
from mdbench.report.methods.recipe_sentences import recipe_sentences
from mdbench.report.methods.statistics_sentences import statistics_sentences
from mdbench.report.printed_settings import Entry, parameters_of, settings_phrase
from mdbench.report.run_tables import models_by_source, outcome_counts
from mdbench.results.from_manifest import coverage_sentences, described, nouns_of
from mdbench.results.results import Results
from mdbench.suite.read import PAPER_FLOOR

_TOLD_ELSEWHERE = (LEAKS, JOINED, GRID_POINT, OPTIMISTIC)


def methods(
    results: Results, found: list[Comparison], tables: Mapping[str, list[Table]]
) -> list[list[Piece]]:
    """What was run, whichever methods are shown, as paragraphs of text and citations."""
    manifest = results.manifest
    version = " ".join(["mdbench", manifest.get("versions", {}).get("mdbench", "")]).strip()
    closing = (
        f"The comparison ({manifest['suite']}) was run with {version} and seed {manifest['seed']}."
    )
    if results.table.empty:
        return [[closing]]
    nouns = nouns_of(manifest)
    paragraphs = [
        [
            *_pieces(chain(_data(results), coverage_sentences(manifest))),
            *_pieces(_protocols(results, found), nouns),
        ],
        [
            *_pieces(model_sentences(results)),
            *_pieces(chain(_floors(results, found), recipe_sentences(results)), nouns),
            *_pieces(_fits(results)),
        ],
        [
            *_pieces(chain(_metrics(results), statistics_sentences(results)), nouns),
            *_pieces(chain(_caveats(results, found), _references(tables), [closing])),
        ],
    ]
    return [pieces[1:] for pieces in paragraphs if pieces]


def _pieces(sentences: Iterable[str | list[Piece]], nouns: Nouns | None = None) -> Iterator[Piece]:
    """Each sentence after a space. With `nouns`, they stand for its miRNAs and diseases."""
    for sentence in sentences:
        for piece in [" ", sentence] if isinstance(sentence, str) else [" ", *sentence]:
            yield nouns.worded(piece) if nouns and isinstance(piece, str) else piece


def _references(tables: Mapping[str, list[Table]]) -> Iterator[list[Piece]]:
    for kind, subject, words in (
        ("leaderboard", "The figures are in ", "the leaderboards"),
        ("ablation", "The variants are compared in ", "the ablation"),
        ("settings", "Every parameter is in ", "the table of settings"),
    ):
        own = tables.get(kind, [])
        if own := [table for table in own if LEAKS not in table.marks] or own:
            yield [subject, Reference(words, own), "."]


def _data(results: Results) -> Iterator[list[Piece]]:
    manifest, datasets = results.manifest, []
    for label, entry in manifest.get("resolved", {}).get("datasets", {}).items():
        pieces = cited(label, _component(results, "dataset", entry))
        if data := manifest.get("data", {}).get(label):
            rows, columns = map(plural, nouns_of(manifest, label))
            pieces.append(
                f" ({data['associations']:,} known pairs between {data['mirnas']:,} {rows} and "
                f"{data['diseases']:,} {columns})"
            )
        datasets.append(pieces)
    if datasets:
        yield [f"We used the dataset{'s' if len(datasets) > 1 else ''} ", *listed(datasets), "."]


def _component(results: Results, kind: str, entry: Entry) -> Entry:
    found: Entry = results.manifest.get("components", {}).get(kind, {}).get(entry["name"], {})
    return found


def _phrase(results: Results, kind: str, label: str, entry: Entry) -> str:
    """A protocol's or a metric's own words, or else its docstring's and its settings."""
    if phrase := described(results.manifest, f"{kind}s", label).get("phrase"):
        return str(phrase)
    phrase = as_clause(_component(results, kind, entry).get("summary", ""))
    if kind == "protocol":
        about = f" ({phrase})" if phrase else ""
        phrase = f"the splits were made by the protocol {entry['name']}{about}"
    settings = parameters_of(entry)
    return (phrase or entry["name"]) + (f", with {settings_phrase(settings)}" if settings else "")


def _protocols(results: Results, found: list[Comparison]) -> Iterator[str]:
    for label, entry in results.manifest.get("resolved", {}).get("protocols", {}).items():
        yield f"Under {label}, {_phrase(results, 'protocol', label, entry)}."
        yield from _damage(results, label)
        shares = dict.fromkeys(
            f"{each.common_papers:.1%} on {each.dataset}"
            for each in found
            if each.protocol == label and each.common_papers is not None
        )
        if shares:
            share = joined(list(shares))
            yield f"Of these held-out pairs, {share} had a paper in common with training."
    yield "Every method met the same splits."


def _damage(results: Results, protocol: str) -> Iterator[str]:
    own = described(results.manifest, "protocols", protocol)
    if "keep" in own:
        what = "papers" if own["whole_papers"] else "pairs"
        yield f"Only a random {own['keep'] * 100:g}% of the training {what} were kept."
    if "noise" in own:
        yield f"For every 100 training pairs, {own['noise'] * 100:g} false ones were added."


def _floors(results: Results, found: list[Comparison]) -> Iterator[str]:
    for floor, meaning in FLOORS.items():
        if ran := [comparison for comparison in found if floor in comparison.floors]:
            protocols = joined(list(dict.fromkeys(comparison.protocol for comparison in ran)))
            yield f"The baseline {ran[0].floors[floor]}, which {meaning}, ran under {protocols}."
            if floor == PAPER_FLOOR and results.measured_in >= 4:
                yield (
                    "In a forecast, it halves a paper's weight with each quarter of the training "
                    "papers that follows it."
                )


def _fits(results: Results) -> Iterator[str]:
    if (seeds := results.table["seeds"].max()) > 1:
        yield f"Each split was fitted with {seeds} seeds, and its figure is their mean."
    for source, models in models_by_source(results).items():
        yield f"The figures of {joined(models)} were not measured here, but in {source}."
    yield from results.manifest.get("join_notes", ())
    devices = results.manifest.get("devices", {}).values()
    if gpus := sorted({kind for kind in devices if not kind.startswith("cpu")}):
        yield f"Methods that can use a GPU were fitted on {joined(gpus)}."


def _metrics(results: Results) -> Iterator[str]:
    entries = results.manifest.get("resolved", {}).get("metrics", {})
    thresholded = thresholded_metrics(results)
    apart = {label for figures in thresholded.values() for label in figures}
    phrases = [
        f"{_phrase(results, 'metric', label, entry)} ({label})"
        for label, entry in entries.items()
        if label not in apart
    ]
    if phrases:
        yield f"We measured {joined(phrases)}."
    for label in results.matched["metric"].unique():
        if label not in entries:
            yield f"{label} is {MATCHED}."
    earlier = ""
    measured = set(results.table.loc[results.table["status"] == "ok", "metric"])
    for rule, figures in thresholded.items():
        if measured.isdisjoint(figures):
            continue
        names = joined(list(figures.values()))
        subject = "another set of the same figures" if names == earlier else names
        yield f"For {subject}, {threshold_phrase(rule)}."
        earlier = names


def _caveats(results: Results, found: list[Comparison]) -> Iterator[str]:
    for mark, meaning in MEANINGS.items():
        if mark not in _TOLD_ELSEWHERE and (places := list(_marked_figures(mark, found))):
            yield f"The figures {', and those '.join(places)} are marked as {mark}: {meaning}."
    table = results.table
    twinned = table[table["twins"] > 0]
    fixed = set(twinned.loc[twinned["without_twins"].notna(), "protocol"])
    for fate, protocols in (
        ("went unscored", [label for label in twinned["protocol"].unique() if label not in fixed]),
        ("were scored, since the split is fixed", sorted(fixed)),
    ):
        if protocols:
            twins = "held-out pairs that training has under another name"
            yield f"Under {joined(protocols)}, {twins} {fate}."
    for note, rows in table[table["note"] != ""].groupby("note", sort=False):
        who = joined(list(dict.fromkeys(rows["grid"].where(rows["grid"] != "", rows["model"]))))
        yield f"For {who} on {joined(list(rows['dataset'].unique()))}: {str(note).rstrip('.')}."
    ran, failed, skipped = outcome_counts(results)
    if failed or skipped:
        pairings = counted(ran + failed + skipped, "combination")
        yield (
            f"Of {pairings} of dataset, protocol, recipe and method, {failed} failed and "
            f"{skipped} did not apply."
        )


def _marked_figures(mark: str, found: list[Comparison]) -> Iterator[str]:
    """Whose figures carry `mark`, and where."""
    carried: dict[str, dict[str, bool]] = {}
    for each in found:
        place = f"on {each.dataset}"
        if mark in WAYS.values():
            place += f" under {each.protocol}"
        for model, _ in each.figures:
            own = carried.setdefault(place, {})
            has_mark = mark in (*each.marks.shared, *each.marks.of(model))
            own[each.grid or model] = own.get(each.grid or model, False) or has_mark
    for place, models in carried.items():
        if carriers := [model for model, has_mark in models.items() if has_mark]:
            yield place if len(carriers) == len(models) else f"of {joined(carriers)} {place}"
