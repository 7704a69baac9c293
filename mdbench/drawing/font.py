"""A light copy of the figures' font. Embedding the whole one takes most of a small PDF's time."""

from __future__ import annotations

import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from mdbench.core.atomic import write_atomically

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties

_CHARACTERS = frozenset(map(chr, range(32, 256))) | frozenset("…†‡\N{MINUS SIGN}")


def font_for(text: str, size: float) -> FontProperties:
    from matplotlib.font_manager import FontProperties

    light = _light_font() if _CHARACTERS.issuperset(text) else None
    return FontProperties(fname=light, size=size)


@cache
def _light_font() -> Path | None:
    """Latin letters of DejaVu Sans, kept in matplotlib's cache. None if that cannot be written."""
    import matplotlib

    path = Path(matplotlib.get_cachedir(), f"mdbench-latin-1-{matplotlib.__version__}.ttf")
    if not path.is_file():
        try:
            write_atomically(
                path, _cut(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))
            )
        except OSError:
            return None
    return path


def _cut(whole: Path) -> bytes:
    from fontTools import subset

    options = subset.Options(glyph_names=True, legacy_kern=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    subsetter, content = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(_CHARACTERS))
    with subset.load_font(str(whole), options) as font:
        subsetter.subset(font)
        font.save(content)
    return content.getvalue()
