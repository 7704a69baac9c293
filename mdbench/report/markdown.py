"""report.md."""

from collections.abc import Iterator

from mdbench.core.text import markdown_text
from mdbench.drawing.table import marked
from mdbench.report.methods import methods_text
from mdbench.report.outline import Block, Outline

_DETAILS_SHOWN = ("cold-pairs",)


def markdown_report(report: Outline) -> bytes:
    return ("\n\n".join(filter(None, _paragraphs(report))) + "\n").encode()


def _paragraphs(report: Outline) -> Iterator[str]:
    yield f"# {markdown_text(report.title)}"
    yield markdown_text(report.description)
    yield markdown_text(report.warning)
    yield f"{report.counts} [report.html](report.html) has the full report.".strip()
    yield "\n".join(f"- **{mark}**: {meaning}." for mark, meaning in report.meanings.items())
    if report.answers:
        yield "## The answer"
    for block in report.answers:
        yield f"**{markdown_text(marked(block.title, block.marks))}**"
        yield "\n".join(f"- {markdown_text(text)}" for text in (*block.sentences, *block.notes))
    if report.analyses:
        yield "## Analyses"
        links = report.analyses.items()
        yield "\n".join(f"- [{markdown_text(label)}]({path})" for label, path in links)
    for name, blocks in report.sections.items():
        yield f"## {name}"
        for block in blocks:
            yield from _block(block)
    yield "## Methods"
    yield markdown_text(methods_text(report.methods))
    if report.bibliography:
        yield "The references are in [references.bib](references.bib)."


def _block(block: Block) -> Iterator[str]:
    if block.title:
        yield f"### {markdown_text(marked(block.title, block.marks))}"
    for table in block.tables:
        yield table.markdown()
    if block.figure:
        yield f"![{markdown_text(block.caption)}]({block.figure}.png)"
    for table in block.details:
        if table.kind in _DETAILS_SHOWN:
            yield f"**{markdown_text(table.title)}**"
            yield table.markdown()
