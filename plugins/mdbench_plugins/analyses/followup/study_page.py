"""The files of an analysis: a page, its figure and its tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mdbench import csv_bytes
from mdbench.drawing import render_page

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 1000

_PAGE = """{% extends "page.html" %}
{% from "parts.html" import figure, table %}
{% block style %}td { white-space: nowrap; } td:first-child { min-width: 7.5rem; }{% endblock %}
{% block body %}
<p>{{ purpose }}</p>
{% for finding in findings %}<p>{{ finding }}</p>{% endfor %}
{% if svg %}{{ figure(svg, caption, stem) }}{% endif %}
<p class="caption">{{ columns }}</p>
{{ table(rows, digits=3, tall=True) }}
<p class="caption">{{ rows | length }} of the {{ count }} rows of
<a href="{{ stem }}.csv">{{ stem }}.csv</a>.
{% for name in others %}{{ "Also: " if loop.first }}<a href="{{ name }}">{{ name }}</a>
{% endfor %}</p>
{% for note in notes %}<p class="note">{{ note }}</p>{% endfor %}
{% endblock %}
"""


def study_files(
    stem: str,
    title: str,
    *,
    purpose: str,
    findings: Sequence[str],
    figure: Mapping[str, bytes],
    caption: str,
    table: pd.DataFrame,
    columns: str,
    notes: Sequence[str],
    shown: Sequence[str] = (),
    other_tables: Mapping[str, pd.DataFrame] | None = None,
) -> dict[str, bytes]:
    """index.html, `stem`.csv and the files of `figure`, which was drawn under the name `stem`.

    `purpose` says what the page shows, and `columns` how to read the table. `shown` picks and
    orders its columns for the page, where the first stays in view.
    """
    others = {f"{name}.csv": csv_bytes(each) for name, each in (other_tables or {}).items()}
    page = render_page(
        _PAGE,
        title,
        purpose=purpose,
        findings=findings,
        svg=figure.get(f"{stem}.svg"),
        caption=caption,
        stem=stem,
        rows=table[list(shown or table.columns)].head(ROWS_SHOWN),
        columns=columns,
        others=others,
        count=len(table),
        notes=notes,
    )
    return {"index.html": page, f"{stem}.csv": csv_bytes(table), **others, **figure}
