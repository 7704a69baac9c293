"""Self-contained HTML pages."""

from __future__ import annotations

import base64
import math
from functools import cache
from numbers import Integral, Real
from typing import TYPE_CHECKING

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
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["cell"] = _cell
    return environment


def _cell(value: object, digits: int) -> str:
    if not isinstance(value, Real) or isinstance(value, Integral):
        return "" if value is None else str(value)
    if math.isnan(value):
        return ""
    return f"{value:.1e}" if 0 < abs(float(value)) < 10**-digits else f"{value:.{digits}f}"
