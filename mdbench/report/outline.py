"""What a report holds, in order. The HTML, Markdown and LaTeX writers only set it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from mdbench.core.text import few, file_name
from mdbench.drawing.table import LEAKS, Table
from mdbench.report import comparison_tables as tables
from mdbench.report.ablation import ablation_table
from mdbench.report.answer import Forest, forest, three_lines
from mdbench.report.charts import FIGURES, Plots
from mdbench.report.classification_table import threshold_tables
from mdbench.report.comparison import (
    KEY,
    Comparison,
    across_datasets,
    comparisons,
    grouped,
    marks_of_all,
    stem_of,
)
from mdbench.report.diseases import disease_search
from mdbench.report.marks import FLOORS, MATCHED, MEANINGS, meaning
from mdbench.report.methods.citations import Piece, bibliography
from mdbench.report.methods.paragraphs import methods
from mdbench.report.methods.statistics_sentences import age_warning, statistics_sources
from mdbench.report.overview import Overview, has_overview
from mdbench.report.plots import Plotter
from mdbench.report.printed_settings import settings_table
from mdbench.report.protocol_curves import protocol_curves
from mdbench.report.run_tables import (
    cell_counts,
    leak_table,
    mean_ranks,
    problems,
    provenance,
    ranks_stem,
)
from mdbench.report.selection import first_label, titled
from mdbench.results.from_manifest import nouns_of
from mdbench.results.results import Results

_COUNT = re.compile(r"(?<=, )\d[\d,.]*%?(?= )")


@dataclass(frozen=True)
class Block:
    """A heading and what stands under it."""

    title: str = ""
    marks: Sequence[str] = ()
    sentences: Sequence[str] = ()
    tables: Sequence[Table] = ()
    figure: str = ""
    """The path of a figure, less its suffix."""
    forest: Forest | None = None
    curves: Plots | None = None
    """The page draws these, and the forest, in the place of the figure."""
    training: Plots | None = None
    details: Sequence[Table] = ()
    """Tables that the page folds away, and that Markdown leaves to the files."""
    is_folded: bool = False


class Outline:
    def __init__(self, results: Results) -> None:
        self.results, manifest = results, results.manifest
        self._found, self._whole = comparisons(results), comparisons(results, whole=True)
        self._comparisons = [each for each in self._found if not each.grid]
        self._curves = protocol_curves(results, self._comparisons)
        self._has_honest = not all(each.leaks for each in self._found)
        self.title = f"mdbench report: {manifest['suite']}"
        self.description = manifest.get("description", "")
        self.warning = age_warning(results)
        self.counts = "" if results.table.empty else cell_counts(results)
        self.nouns = nouns_of(manifest)
        self.analyses = {
            label: f"analyses/{file_name(label)}/index.html"
            for label in manifest.get("analyses", ())
        }
        self.settings = settings_table(manifest)
        self.bibliography = bibliography(manifest, statistics_sources(results))
        self.provenance = [table for table in provenance(results) if table.rows]

    @cached_property
    def answers(self) -> list[Block]:
        """Leaking recipes come last. A grid has one only if no other model met its splits."""
        keys = {each.key for each in self._comparisons}
        asked = [each for each in self._found if not each.grid or each.key not in keys]
        return [
            replace(
                self._block(each, "forest" * (not each.grid)),
                sentences=three_lines(each),
                forest=forest(each),
            )
            for each in sorted(asked, key=lambda each: each.leaks)
        ]

    @cached_property
    def sections(self) -> dict[str, list[Block]]:
        drafts = {
            "Along a protocol's grid": self._protocol_curves(),
            "Which methods beat counting?": self._overview(),
            "Leaderboards": self._leaderboards(),
            "Ablation": self._ablations(),
            "What leaks add": self._leaks(),
            "Across datasets": self._ranks(),
            "Grids": self._grids(),
            "Failed and skipped": [Block(tables=[problems(self.results)])],
        }
        sections = {name: list(_with_rows(blocks)) for name, blocks in drafts.items()}
        return {name: blocks for name, blocks in sections.items() if blocks}

    @cached_property
    def tables(self) -> dict[str, list[Table]]:
        """The tables that are also saved as files, by kind."""
        blocks = (block for own in self.sections.values() for block in own)
        every = [table for block in blocks for table in (*block.tables, *block.details)]
        by_kind: dict[str, list[Table]] = {}
        for table in (table for table in (*every, self.settings) if table.rows):
            by_kind.setdefault(table.kind, []).append(table)
        return by_kind

    @cached_property
    def notes(self) -> list[str]:
        """What each floor and mark means, and then each note once, with where it applies."""
        floors = {label: name for each in self._whole for name, label in each.floors.items()}
        terms = {label: f"a floor, which {FLOORS[name]}" for label, name in floors.items()}
        terms |= {each.matched_metric: MATCHED for each in self._found if each.matched_metric}
        saved = [table for own in self.tables.values() for table in own]
        marks = {mark for table in saved for mark in table.marks}
        marks |= {mark for table in saved for row in table.rows for mark in row[0].marks}
        return [
            *(f"{word}: {self.nouns.worded(text)}." for word, text in terms.items()),
            *(f"{meaning(mark)}." for mark in MEANINGS if mark in marks),
            *_each_once(self._found),
            *self.results.manifest.get("join_notes", ()),
        ]

    @cached_property
    def diseases(self) -> dict[str, Any]:
        return disease_search(self.results, self._comparisons)

    @cached_property
    def methods(self) -> list[list[Piece]]:
        return methods(self.results, self._whole, self.tables)

    def _block(self, comparison: Comparison, figure: str = "") -> Block:
        path = f"{FIGURES}/{comparison.stem}" + (figure and f"_{figure}")
        is_later_point = any(comparison in each.points[1:] for each in self._curves)
        is_folded = is_later_point or (comparison.leaks and self._has_honest)
        return Block(comparison.title, comparison.marks.shared, figure=path, is_folded=is_folded)

    def _protocol_curves(self) -> Iterator[Block]:
        for curve in self._curves:
            block = replace(self._block(curve.points[0]), title=curve.title, figure=curve.figure)
            yield replace(block, tables=[curve.table()], curves=curve.plots(Plotter(self.results)))

    def _overview(self) -> Iterator[Block]:
        if has_overview(self._comparisons):
            overview = Overview(self._comparisons)
            yield Block(sentences=[overview.sentence()], tables=[overview.table()])

    def _leaderboards(self) -> Iterator[Block]:
        results, plotter = self.results, Plotter(self.results)
        commonest = (
            results.diseases.sort_values(["pairs", "disease"], ascending=[False, True])
            .groupby([*KEY, "model"], sort=False)
            .head(tables.SHOWN_DISEASES)
        )
        calls, warm, hits, bands, diseases, times = map(
            grouped,
            (
                results.thresholds,
                results.warm,
                results.hits,
                results.bands,
                commonest,
                results.times,
            ),
        )
        for each in self._comparisons:
            key, curves, training = each.key, plotter.curves(each), plotter.training(each)
            yield replace(
                self._block(each),
                tables=[tables.leaderboard(each), *threshold_tables(each, calls.get(key, []))],
                curves=curves if curves.charts else None,
                training=training if training.charts else None,
                details=[
                    tables.seed_spread(each),
                    tables.paired_tests(each),
                    tables.without_cold_pairs(each, warm.get(key, [])),
                    tables.hits_at_k(each, hits.get(key, [])),
                    *tables.degree_bands(each, bands.get(key, [])),
                    *tables.per_disease(each, diseases.get(key, []), results.measured_in),
                    tables.run_times(each, times.get(key, [])),
                ],
            )

    def _ablations(self) -> Iterator[Block]:
        variants = grouped(self.results.ablations, ["dataset", "reference_similarity", "protocol"])
        for each in (each for each in self._comparisons if each.key in variants):
            table = ablation_table(each, self._whole, variants[each.key])
            yield replace(self._block(each), figure="", tables=[table])

    def _leaks(self) -> Iterator[Block]:
        results = self.results
        for (dataset, similarity, protocol), leaks in grouped(results.leaks).items():
            labels = (
                first_label(results, "datasets", dataset),
                first_label(results, "protocols", protocol),
            )
            table = leak_table(leaks, self._comparisons, stem_of(*labels, similarity))
            yield Block(" · ".join(table.scope.values()), table.marks, tables=[table])

    def _ranks(self) -> Iterator[Block]:
        for (similarity, protocol), ranks in grouped(
            self.results.ranks, ["similarity", "protocol"]
        ).items():
            marks = marks_of_all(across_datasets(self._whole, similarity, protocol))
            stem = ranks_stem(self.results, similarity, protocol)
            yield Block(
                f"{protocol} · {similarity}",
                marks.shared,
                tables=[mean_ranks(ranks, marks, stem)],
                figure=f"{FIGURES}/ranks/{stem}",
                is_folded=LEAKS in marks.shared and self._has_honest,
            )

    def _grids(self) -> Iterator[Block]:
        calls, times = grouped(self.results.thresholds), grouped(self.results.times)
        in_answers = {block.figure for block in self.answers}
        for grid in (each for each in self._found if each.grid):
            block = self._block(grid)
            yield replace(
                block,
                figure="" if block.figure in in_answers else block.figure,
                tables=[tables.leaderboard(grid)],
                details=[
                    *threshold_tables(grid, calls.get(grid.key, [])),
                    tables.seed_spread(grid),
                    tables.run_times(grid, times.get(grid.key, [])),
                ],
            )


@lru_cache(maxsize=1)
def outline(results: Results) -> Outline:
    """For print, with titles for labels. Each writer asks for it, so the last one is kept."""
    return Outline(titled(results))


def _each_once(found: Sequence[Comparison]) -> Iterator[str]:
    """The comparisons' notes. Those that differ only in a count are one note."""
    kinds: dict[str, dict[str, list[str]]] = {}
    for each in found:
        for note in (*each.marks.notes, *_on_common_papers(each)):
            wordings = kinds.setdefault(_COUNT.sub("some", note, count=1), {})
            wordings.setdefault(note, []).append(each.title)
    for general, wordings in kinds.items():
        (note, where), *others = wordings.items()
        if others:
            counts = [f"{_COUNT.findall(text)[0]} in {few(at, 2)}" for text, at in wordings.items()]
            yield f"{general} ({'; '.join(counts)}.)"
        else:
            yield note if len(where) == len(found) else f"{note} (In {few(where, 2)}.)"


def _on_common_papers(comparison: Comparison) -> Iterator[str]:
    if share := comparison.common_papers:
        yield (
            f"Of the held-out pairs, {share:.1%} have a paper in common with training. A method "
            "can find those by finishing a paper that it has partly seen, which the protocol "
            "by-paper rules out."
        )


def _with_rows(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks that have a table, without their empty ones."""
    for block in blocks:
        if filled := [table for table in block.tables if table.rows]:
            yield replace(block, tables=filled, details=[t for t in block.details if t.rows])
