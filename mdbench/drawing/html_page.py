"""Self-contained HTML pages."""

from __future__ import annotations

import base64
from functools import cache
from typing import TYPE_CHECKING

from mdbench.drawing.table import Table

if TYPE_CHECKING:
    from jinja2 import Environment


def render_page(template: str, title: str, **context: object) -> bytes:
    """A page with the shared look, from Jinja source. Every value is escaped.

        {% extends "page.html" %}
        {% from "parts.html" import figure, table %}
        {% block body %}
        {{ table(frame, caption="Candidates") }}
        {{ figure(files["network.svg"], "The top candidates") }}
        {% endblock %}

    The page may load nothing from elsewhere. Its tables sort when a heading is clicked.
    """
    return _environment().from_string(template).render(title=title, **context).encode()


@cache
def _environment() -> Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mdbench.drawing"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["table"] = Table.of
    return environment
