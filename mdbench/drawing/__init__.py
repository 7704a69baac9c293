"""The look shared by reports and analyses: pages, figures and one style per method.

Importing this package imports neither matplotlib nor Jinja.
"""

from mdbench.drawing.figure import draw, wrap
from mdbench.drawing.html_page import render_page
from mdbench.drawing.style import COLOURS, Style, method_styles

__all__ = ["COLOURS", "Style", "draw", "method_styles", "render_page", "wrap"]
