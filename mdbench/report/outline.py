"""What a report holds, in order. The HTML, Markdown and LaTeX writers only set it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mdbench.core.text import file_name
from mdbench.drawing.table import Table, marked
from mdbench.report.blocks import Block, Blocks
from mdbench.report.diseases import disease_search
from mdbench.report.explanations import Glossary
from mdbench.report.methods.citations import Piece, bibliography
from mdbench.report.methods.paragraphs import methods
from mdbench.report.methods.statistics_sentences import age_warning, statistics_sources
from mdbench.report.printed_settings import settings_table
from mdbench.report.run_tables import cell_counts, problems, provenance
from mdbench.report.selection import shown_in, with_optimism_named
from mdbench.results.results import Results


@dataclass(frozen=True)
class Outline:
    title: str
    description: str
    warning: str
    counts: str
    failed: bool
    overview: Block | None
    answers: list[Block]
    analyses: dict[str, str]
    """The path of each analysis's page, by label."""
    sections: dict[str, list[Block]]
    diseases: dict[str, Any]
    methods: list[list[Piece]]
    settings: Table
    bibliography: str
    glossary: Glossary
    provenance: list[Table]

    @property
    def tables(self) -> dict[str, list[Table]]:
        """The tables that are also saved as files, by kind."""
        blocks = [self.overview, *(block for own in self.sections.values() for block in own)]
        every = [
            table for block in filter(None, blocks) for table in (*block.tables, *block.details)
        ]
        by_kind: dict[str, list[Table]] = {}
        for table in (table for table in (*every, self.settings) if table.rows):
            by_kind.setdefault(table.kind, []).append(table)
        return by_kind


def outline(results: Results, figures: Mapping[str, bytes]) -> Outline:
    results = with_optimism_named(results)
    blocks = Blocks(results, figures, shown_in(results))
    found = blocks.whole
    floors = {name: label for each in found for name, label in each.floors.items()}
    glossary = Glossary(floors, results.matched["metric"].unique())
    explained: set[str] = set()

    def finished(drafts: Iterable[Block]) -> Iterator[Block]:
        """Each word is explained in the first block that uses it."""
        for block in drafts:
            texts = marked(block.title, block.marks), *block.sentences
            used = glossary.used_in(texts, [*block.tables, *block.details])
            yield replace(block, terms={w: text for w, text in used.items() if w not in explained})
            explained.update(used)

    overview = list(finished(blocks.overview()))
    answers = list(finished(blocks.answers()))
    drafts = {
        "Leaderboards": blocks.leaderboards(),
        "Ablation": blocks.ablations(),
        "What leaks add": blocks.leaks(),
        "Across datasets": blocks.ranks(),
        "Grids": blocks.grids(),
        "Failed and skipped": iter([Block(tables=[problems(results)])]),
    }
    if all(comparison.only_floors for comparison in blocks.comparisons):
        drafts = {"Grids": drafts["Grids"]} | drafts
    sections = {name: list(finished(_pruned(own))) for name, own in drafts.items()}
    return Outline(
        title=f"mdbench report: {results.manifest['suite']}",
        description=results.manifest.get("description", ""),
        warning=age_warning(results),
        counts="" if results.table.empty else cell_counts(results),
        failed=results.failed,
        overview=overview[0] if overview else None,
        answers=answers,
        analyses={
            label: f"analyses/{file_name(label)}/index.html"
            for label in results.manifest.get("analyses", ())
        },
        sections={name: own for name, own in sections.items() if own},
        diseases=disease_search(results, blocks.comparisons),
        methods=methods(results, found),
        settings=settings_table(results.manifest),
        bibliography=bibliography(results.manifest, statistics_sources(results)),
        glossary=glossary,
        provenance=[table for table in provenance(results.manifest) if table.rows],
    )


def _pruned(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks that have a table, without their empty ones."""
    for block in blocks:
        if tables := [table for table in block.tables if table.rows]:
            yield replace(block, tables=tables, details=[t for t in block.details if t.rows])
