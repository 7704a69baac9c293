"""The built-in reports. Each imports its writer late, since every command loads this module."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from mdbench.core.report_format import Report

if TYPE_CHECKING:
    from mdbench.results.results import Results


class HtmlReport(Report):
    """report.html, which works offline, and its tables as CSV files."""

    name = "html"

    def render(self, results: Results, figures: Mapping[str, bytes]) -> Mapping[str, bytes]:
        from mdbench.report.html import html_files

        return html_files(results, figures)


class MarkdownReport(Report):
    """report.md: the answer, the main tables and figures, and the methods text."""

    name = "markdown"

    def render(self, results: Results, figures: Mapping[str, bytes]) -> Mapping[str, bytes]:
        from mdbench.report.markdown import markdown_files

        return markdown_files(results, figures)


class LatexReport(Report):
    """Tables, the methods text and its references for a paper, and report.tex, which sets them."""

    name = "latex"

    def render(self, results: Results, figures: Mapping[str, bytes]) -> Mapping[str, bytes]:
        from mdbench.report.latex import latex_files

        return latex_files(results, figures)
