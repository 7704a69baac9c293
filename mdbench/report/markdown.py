"""report.md."""

from collections.abc import Iterable, Iterator, Mapping

from mdbench.core.text import markdown_text
from mdbench.drawing.table import Table, marked
from mdbench.report.blocks import Block
from mdbench.report.methods.citations import methods_text
from mdbench.report.outline import Outline, outline
from mdbench.results.results import Results

_DETAILS_SHOWN = ("ablation", "seeds", "cold-pairs")


def markdown_files(results: Results, figures: Mapping[str, bytes]) -> dict[str, bytes]:
    paragraphs = filter(None, _paragraphs(outline(results, figures)))
    return {"report.md": ("\n\n".join(paragraphs) + "\n").encode()}


def _paragraphs(report: Outline) -> Iterator[str]:
    yield f"# {markdown_text(report.title)}"
    yield markdown_text(report.description)
    yield markdown_text(report.warning)
    yield f"{report.counts} [report.html](report.html) has the full report.".strip()
    if report.answers:
        yield "## The answer"
    for block in filter(None, (report.overview, *report.answers)):
        yield _bold(marked(block.title, block.marks))
        yield _bullets((*block.sentences, *block.notes))
        yield _terms(block)
        for table in block.tables:
            yield from _titled(table)
    if report.analyses:
        yield "## Analyses"
        links = report.analyses.items()
        yield "\n".join(f"- [{markdown_text(label)}]({path})" for label, path in links)
    for name, blocks in report.sections.items():
        yield f"## {name}"
        for block in blocks:
            yield from _block(block)
    yield "## Methods"
    yield from (markdown_text(methods_text([paragraph])) for paragraph in report.methods)
    if report.settings.rows:
        yield "The table of settings is [tables/settings.csv](tables/settings.csv)."
    if report.bibliography:
        yield "The references are in [references.bib](references.bib)."


def _block(block: Block) -> Iterator[str]:
    if block.title:
        yield f"### {markdown_text(marked(block.title, block.marks))}"
    yield _terms(block)
    for table in block.tables:
        yield from _titled(table) if table.variant else [table.markdown()]
    if block.figure:
        yield f"![{markdown_text(block.caption)}]({block.figure}.png)"
    if block.training:
        yield f"{_bold('Training history.')} {block.training_caption}"
        titles = (chart.title for chart in block.training.charts)
        pictures = dict(zip(block.training.stems, titles, strict=True))
        yield " ".join(f"![{markdown_text(title)}]({stem}.svg)" for stem, title in pictures.items())
    for table in block.details:
        if table.kind in _DETAILS_SHOWN:
            yield from _titled(table)


def _titled(table: Table) -> list[str]:
    return [_bold(table.title), table.markdown()]


def _bold(text: str) -> str:
    return f"**{markdown_text(text)}**"


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(text)}" for text in texts)


def _terms(block: Block) -> str:
    return "\n>\n".join(
        f"> {_bold(word)}: {markdown_text(text)}." for word, text in block.terms.items()
    )
