"""The files of an analysis: a page, its figure and its tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mdbench import csv_bytes
from mdbench.drawing import render_page

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 100

_PAGE = """{% extends "page.html" %}
{% from "parts.html" import figure, table %}
{% block body %}
<style>td { white-space: nowrap; }</style>
{% for finding in findings %}<p>{{ finding }}</p>{% endfor %}
{% if svg %}{{ figure(svg, caption, stem) }}{% endif %}
{{ table(rows, digits=3, tall=True) }}
<p class="caption">{{ rows | length }} of the {{ count }} rows of
<a href="{{ stem }}.csv">{{ stem }}.csv</a>.</p>
{% for note in notes %}<p class="note">{{ note }}</p>{% endfor %}
{% endblock %}
"""


def study_files(
    stem: str,
    title: str,
    *,
    findings: Sequence[str],
    figure: Mapping[str, bytes],
    caption: str,
    table: pd.DataFrame,
    notes: Sequence[str],
) -> dict[str, bytes]:
    """index.html, `stem`.csv and the files of `figure`, which was drawn under the name `stem`."""
    page = render_page(
        _PAGE,
        title,
        findings=findings,
        svg=figure.get(f"{stem}.svg"),
        caption=caption,
        stem=stem,
        rows=table.head(ROWS_SHOWN),
        count=len(table),
        notes=notes,
    )
    return {"index.html": page, f"{stem}.csv": csv_bytes(table), **figure}
