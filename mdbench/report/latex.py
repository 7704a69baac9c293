"""Tables and the methods paragraph for pdflatex. They need booktabs and graphicx only."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from mdbench.drawing.table import Datum, Table
from mdbench.report.methods import methods_text
from mdbench.report.outline import Outline

_ROWS_PER_PAGE = 24
_LONGEST_TEXT = 200  # TeX cannot measure a box much wider than five metres.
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


def latex_files(report: Outline) -> dict[str, bytes]:
    """A file per kind of table, methods.tex, and report.tex, which sets them all."""
    paragraph = methods_text(
        report.methods, latex_text, lambda keys: f"~\\cite{{{','.join(keys)}}}"
    )
    tables = {
        f"tables/{kind}.tex": "\n".join(part for table in tables for part in _floats(table))
        for kind, tables in report.tables.items()
        if kind != "problems"
    }
    document = [
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=2cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\begin{document}\sloppy",
        f"\\section*{{{latex_text(report.title)}}}",
        r"\input{methods.tex}",
        *(f"\\input{{{path}}}\\clearpage" for path in tables),
        *([r"\bibliographystyle{plain}\bibliography{references}"] if report.bibliography else []),
        r"\end{document}",
    ]
    files = {**tables, "methods.tex": paragraph, "report.tex": "\n".join(document)}
    return {path: f"{text}\n".encode() for path, text in files.items()}


def _floats(table: Table) -> Iterator[str]:
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric)
    for start in range(0, len(table.rows), _ROWS_PER_PAGE):
        caption = f"{table.title}{', continued' if start else ''}. {table.footnote}"
        rows = table.rows[start : start + _ROWS_PER_PAGE]
        yield "\n".join(
            [
                r"\begin{table}[htbp]\centering\small",
                f"\\caption{{{latex_text(caption)}}}\\smallskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                f"\\begin{{tabular}}{{{alignment}}}\\toprule",
                " & ".join(map(_clipped, table.headings)) + r" \\ \midrule",
                *(line for row in rows for line in _lines(row)),
                r"\bottomrule\end{tabular}}",
                r"\end{table}",
            ]
        )


def _lines(row: list[Datum]) -> Iterator[str]:
    yield " & ".join(map(_datum, row)) + r" \\"
    if any(intervals := [datum.interval_text for datum in row]):
        small = (text and f"{{\\scriptsize{_signed(text)}}}" for text in intervals)
        yield " & ".join(small) + r" \\"


def _datum(datum: Datum) -> str:
    if datum.value is None:
        return _clipped(datum.marked_text)
    text = _signed(latex_text(datum.text))
    return f"\\textbf{{{text}}}" if datum.best else text


def _signed(number: str) -> str:
    return number.replace("-", "$-$")


def _clipped(text: str) -> str:
    # The end is kept, for marks stand there.
    half = _LONGEST_TEXT // 2
    return latex_text(text if len(text) <= _LONGEST_TEXT else f"{text[:half]}…{text[-half:]}")
