"""The built-in reports of some results, as a run would write them."""

from mdbench import HtmlReport, LatexReport, MarkdownReport


def render_pages(results, figures):
    reports = HtmlReport(), MarkdownReport(), LatexReport()
    return {path: page for each in reports for path, page in each.render(results, figures).items()}
