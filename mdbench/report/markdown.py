"""report.md."""

from collections.abc import Iterable, Iterator, Mapping

from mdbench.core.text import markdown_text
from mdbench.drawing.table import marked
from mdbench.report.methods.citations import methods_text
from mdbench.report.outline import Block, Outline, outline
from mdbench.results.results import Results


def markdown_files(results: Results, figures: Mapping[str, bytes]) -> dict[str, bytes]:
    paragraphs = filter(None, _paragraphs(outline(results), figures))
    return {"report.md": ("\n\n".join(paragraphs) + "\n").encode()}


def _paragraphs(report: Outline, figures: Mapping[str, bytes]) -> Iterator[str]:
    yield f"# {markdown_text(report.title)}"
    yield markdown_text(report.description)
    yield markdown_text(report.warning)
    yield f"{report.counts} [report.html](report.html) has the full report.".strip()
    for block in report.answers:
        yield from _block(block, figures)
    if report.notes:
        yield "## Notes"
        yield _bullets(report.notes)
    if report.analyses:
        yield "## Analyses"
        links = report.analyses.items()
        yield "\n".join(f"- [{markdown_text(label)}]({path})" for label, path in links)
    for name, blocks in report.sections.items():
        yield f"## {name}"
        for block in blocks:
            yield from _block(block, figures)
    yield "## Methods"
    yield from (markdown_text(methods_text([paragraph])) for paragraph in report.methods)
    if report.settings.rows:
        yield "The table of settings is [tables/settings.csv](tables/settings.csv)."
    if report.bibliography:
        yield "The references are in [paper/references.bib](paper/references.bib)."


def _block(block: Block, figures: Mapping[str, bytes]) -> Iterator[str]:
    title = markdown_text(marked(block.title, block.marks))
    yield f"### {title}" if title else ""
    for table in block.tables:
        yield f"**{markdown_text(table.title)}**" if table.variant else ""
        yield table.markdown()
    yield f"![{title}]({block.figure}.png)" if f"{block.figure}.png" in figures else ""
    yield _bullets(block.sentences)


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(text)}" for text in texts)
