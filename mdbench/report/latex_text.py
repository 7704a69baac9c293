"""Users' text as pdflatex prints it."""

import re
import unicodedata
from functools import cache

_SPECIAL = {
    **{character: f"\\{character}" for character in "&%#_{}"},
    # After \\, a bare [ or * would be read as its argument.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "$": r"\textup{\char36}",  # The usual commands for these two need a bitmap font.
    "`": r"\char18{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "·": r"$\cdot$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "✓": r"$\surd$",
    "✗": r"$\times$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "§": r"$\S$",
    "…": r"\dots{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{ZERO WIDTH NON-JOINER}": "{}",  # Keeps -- from becoming a dash.
    "\N{EN DASH}": "--",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{GREEK SMALL LETTER LAMDA}": r"$\lambda$",
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name}"): f"$\\{name}$"
        for name in ("alpha", "beta", "gamma", "delta", "epsilon", "kappa", "mu", "sigma", "tau")
    },
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def latex_text(text: str) -> str:
    """`text` as pdflatex prints it. A character that it cannot set is shown by its code point."""
    apart = re.sub("-(?=-)", "-\N{ZERO WIDTH NON-JOINER}", unicodedata.normalize("NFC", text))
    return "".join(map(_character, apart))


@cache
def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return f"\\{_ACCENTS[accent]}{{{letter}}}"
    return f"(U+{ord(character):04X})"


def latex_label(kind: str, stem: str) -> str:
    """For the figure or table in paper/figures/STEM or paper/tables/STEM."""
    return ":".join([kind, *re.split("[/_]", stem)[2:]])
