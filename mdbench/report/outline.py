"""What a report holds, in order. The HTML, Markdown and LaTeX writers only set it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mdbench.core.text import file_name
from mdbench.drawing.table import Table, marked
from mdbench.report import comparison_tables as tables
from mdbench.report.answer import answer
from mdbench.report.comparison import KEY, Comparison, comparisons, grouped, marks_across_datasets
from mdbench.report.figures import comparison_stem, ranks_stem
from mdbench.report.leaks import leak_table
from mdbench.report.marks import MEANINGS
from mdbench.report.methods import EARLIER_METHODS, Piece, bibliography, methods
from mdbench.report.run_tables import cell_counts, mean_ranks, problems, provenance
from mdbench.results.results import Results

_CURVES = "Mean curves over splits, and the breakdowns that apply to this protocol."
_GRID = "Means on the test folds. The best cell is not a tuned result."
_RANKS = "Mean ranks across datasets. A bar joins methods that the tests cannot tell apart."


@dataclass(frozen=True)
class Block:
    """A heading and what stands under it."""

    title: str = ""
    marks: Sequence[str] = ()
    sentences: Sequence[str] = ()
    notes: Sequence[str] = ()
    tables: Sequence[Table] = ()
    figure: str = ""
    """The path of a figure, less its suffix."""
    caption: str = ""
    details: Sequence[Table] = ()
    """Tables that the page folds away, and that Markdown leaves to the files."""


@dataclass(frozen=True)
class Outline:
    title: str
    description: str
    warning: str
    counts: str
    failed: bool
    answers: list[Block]
    analyses: dict[str, str]
    """The path of each analysis's page, by label."""
    sections: dict[str, list[Block]]
    methods: list[Piece]
    bibliography: str
    meanings: dict[str, str]
    provenance: list[Table]
    tables: dict[str, list[Table]] = field(default_factory=dict)
    """The tables that are also saved as files, by kind."""


def outline(results: Results, figures: Mapping[str, bytes]) -> Outline:
    found = comparisons(results)
    contests = [comparison for comparison in found if not comparison.grid]
    sections = {
        "Leaderboards": _leaderboards(results, contests),
        "What leaks add": _leaks(results, contests),
        "Across datasets": _ranks(results, found),
        "Grids": _grids(results, found),
        "Failed and skipped": iter([Block(tables=[problems(results)])]),
    }
    kept: dict[str, list[Block]] = {}
    for name, drafts in sections.items():
        for draft in drafts:
            if (block := _pruned(draft, figures)).tables:
                kept.setdefault(name, []).append(block)
    used = {
        mark
        for comparison in found
        for marks in (comparison.marks.shared, *map(comparison.marks.of, comparison.models))
        for mark in marks
    }
    report = Outline(
        title=f"mdbench report: {results.manifest['suite']}",
        description=results.manifest.get("description", ""),
        warning=EARLIER_METHODS if results.measured_in == 1 else "",
        counts="" if results.table.empty else cell_counts(results),
        failed=results.failed,
        answers=list(_answers(results, contests)),
        analyses={
            label: f"analyses/{file_name(label)}/index.html"
            for label in results.manifest.get("analyses", ())
        },
        sections=kept,
        methods=methods(results, found),
        bibliography=bibliography(results.manifest),
        meanings={mark: meaning for mark, meaning in MEANINGS.items() if mark in used},
        provenance=[table for table in provenance(results.manifest) if table.rows],
    )
    for blocks in kept.values():
        for table in (table for block in blocks for table in (*block.tables, *block.details)):
            report.tables.setdefault(table.kind, []).append(table)
    return report


def _pruned(block: Block, figures: Mapping[str, bytes]) -> Block:
    """`block` without empty tables, or a figure that was not drawn."""
    return Block(
        block.title,
        block.marks,
        tables=[table for table in block.tables if table.rows],
        figure=block.figure if f"{block.figure}.svg" in figures else "",
        caption=f"{marked(block.title, block.marks)}. {block.caption}",
        details=[table for table in block.details if table.rows],
    )


def _answers(results: Results, contests: list[Comparison]) -> Iterator[Block]:
    tests, warm, leaks = map(grouped, (results.tests, results.warm, results.leaks))
    # A leaking recipe that ran only to measure leaks has no card, so its honest one tells of it.
    shown = {comparison.key for comparison in contests}
    for (dataset, similarity, protocol), rows in list(leaks.items()):
        if (dataset, similarity, protocol) not in shown:
            leaks[dataset, rows[0].honest_recipe, protocol] = rows
    for comparison in sorted(contests, key=lambda comparison: comparison.leaks):
        key, marks = comparison.key, comparison.marks
        sentences = answer(comparison, tests.get(key, []), warm.get(key, []), leaks.get(key, []))
        yield Block(comparison.title, marks.shared, sentences, marks.notes)


def _leaderboards(results: Results, contests: list[Comparison]) -> Iterator[Block]:
    commonest = (
        results.diseases.sort_values(["pairs", "disease"], ascending=[False, True])
        .groupby([*KEY, "model"], sort=False)
        .head(tables.SHOWN_DISEASES)
    )
    tests, warm, hits, bands, diseases, times = map(
        grouped,
        (results.tests, results.warm, results.hits, results.bands, commonest, results.times),
    )
    for comparison in contests:
        key = comparison.key
        yield Block(
            comparison.title,
            comparison.marks.shared,
            tables=[tables.leaderboard(comparison)],
            figure=comparison_stem(comparison),
            caption=_CURVES,
            details=[
                tables.paired_tests(comparison, tests.get(key, [])),
                tables.without_cold_pairs(comparison, warm.get(key, [])),
                tables.hits_at_k(comparison, hits.get(key, [])),
                *tables.degree_bands(comparison, bands.get(key, [])),
                *tables.per_disease(comparison, diseases.get(key, []), results.measured_in),
                tables.run_times(comparison, times.get(key, [])),
            ],
        )


def _leaks(results: Results, contests: list[Comparison]) -> Iterator[Block]:
    for leaks in grouped(results.leaks).values():
        table = leak_table(leaks, contests)
        yield Block(" · ".join(table.scope.values()), table.marks, tables=[table])


def _ranks(results: Results, found: list[Comparison]) -> Iterator[Block]:
    for (similarity, protocol), ranks in grouped(results.ranks, ["similarity", "protocol"]).items():
        marks = marks_across_datasets(found, similarity, protocol)
        yield Block(
            f"{protocol} · {similarity}",
            marks.shared,
            tables=[mean_ranks(ranks, marks)],
            figure=ranks_stem(similarity, protocol),
            caption=_RANKS,
        )


def _grids(results: Results, found: list[Comparison]) -> Iterator[Block]:
    times = grouped(results.times)
    for comparison in found:
        if comparison.grid:
            yield Block(
                comparison.title,
                comparison.marks.shared,
                tables=[tables.leaderboard(comparison)],
                figure=comparison_stem(comparison),
                caption=_GRID,
                details=[tables.run_times(comparison, times.get(comparison.key, []))],
            )
