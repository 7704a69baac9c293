"""Tables and the methods paragraph for pdflatex. They need booktabs and graphicx only."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache

from mdbench.drawing.table import Datum, Table
from mdbench.report.explanations import Glossary, definitions
from mdbench.report.methods.citations import methods_text
from mdbench.report.outline import outline
from mdbench.report.paths import table_stem
from mdbench.results.results import Results

_LINES_PER_PAGE = 52.0
_PROSE_WIDTH = 55
"""A last column with longer text than this is wrapped."""
_LONGEST_PROSE = 2000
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
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "✓": r"$\surd$",
    "✗": r"$\times$",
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


def latex_files(results: Results, figures: Mapping[str, bytes]) -> dict[str, bytes]:
    """A file per table and per kind of table, methods.tex, and report.tex, which sets them all."""
    report = outline(results, figures)
    paragraph = methods_text(
        report.methods, latex_text, lambda keys: f"~\\cite{{{','.join(keys)}}}"
    )
    by_kind = {kind: tables for kind, tables in report.tables.items() if kind != "problems"}
    single = {
        f"{table_stem(table)}.tex": "\n".join(_floats(table, report.glossary))
        for tables in by_kind.values()
        for table in tables
    }
    tables = {
        f"tables/{kind}.tex": "\n".join(single[f"{table_stem(table)}.tex"] for table in own)
        for kind, own in by_kind.items()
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
    files = {**single, **tables, "methods.tex": paragraph, "report.tex": "\n".join(document)}
    references = {"references.bib": report.bibliography.encode()} if report.bibliography else {}
    return {path: f"{text}\n".encode() for path, text in files.items()} | references


def _floats(table: Table, glossary: Glossary) -> Iterator[str]:
    """Its footnote explains every mark and sign, so that the table can be copied out alone."""
    columns = ["r" if numeric else "l" for numeric in table.numeric]
    wrapped = columns[-1] == "l" and any(len(row[-1].text) > _PROSE_WIDTH for row in table.rows)
    if wrapped:
        columns[-1] = r"p{0.6\linewidth}"
    label = table_stem(table).replace("tables/", "tab:", 1).replace("/", ":").replace("_", ":")
    footnote = " ".join([table.footnote, *definitions(glossary.used_in([], [table]))])
    for page, rows in enumerate(_pages(table.rows, wrapped=wrapped)):
        if page:
            caption = f"\\caption{{{latex_text(f'{table.title}, continued.')}}}"
        else:
            caption = f"\\caption{{{latex_text(f'{table.title}.')}}}\\label{{{label}}}"
        yield "\n".join(
            [
                r"\begin{table}[htbp]\centering\small",
                f"{caption}\\smallskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                f"\\begin{{tabular}}{{{''.join(columns)}}}\\toprule",
                " & ".join(map(_clipped, table.headings)) + r" \\ \midrule",
                *(line for row in rows for line in _lines(row, wrapped=wrapped)),
                r"\bottomrule\end{tabular}}\par\smallskip",
                f"\\parbox{{\\linewidth}}{{\\footnotesize {latex_text(footnote)}}}",
                r"\end{table}",
            ]
        )


def _pages(rows: list[list[Datum]], *, wrapped: bool) -> Iterator[list[list[Datum]]]:
    page: list[list[Datum]] = []
    room = _LINES_PER_PAGE
    for row in rows:
        lines = 1.7 if any(datum.interval_text for datum in row) else 1.0
        if wrapped:
            lines += math.floor(min(len(row[-1].text), _LONGEST_PROSE) / _PROSE_WIDTH)
        if page and lines > room:
            yield page
            page, room = [], _LINES_PER_PAGE
        page.append(row)
        room -= lines
    yield page


def _lines(row: list[Datum], *, wrapped: bool) -> Iterator[str]:
    texts = list(map(_datum, row))
    if wrapped:
        texts[-1] = _clipped(row[-1].marked_text, _LONGEST_PROSE)
    if any(intervals := [datum.interval_text for datum in row]):
        yield " & ".join(texts) + r" \\[-3pt]"
        texts = [text and f"{{\\scriptsize{_signed(text)}}}" for text in intervals]
    yield " & ".join(texts) + r" \\"


def _datum(datum: Datum) -> str:
    if datum.value is None:
        return _clipped(datum.marked_text)
    text = _signed(latex_text(datum.text))
    if datum.best:
        text = f"\\textbf{{{text}}}"
    # A sign takes no width, so that the digits of a column stay in line.
    return f"{text}\\rlap{{{latex_text(datum.sign.symbol)}}}" if datum.sign else text


def _signed(number: str) -> str:
    return number.replace("-", "$-$")


def _clipped(text: str, longest: int = _LONGEST_TEXT) -> str:
    # The end is kept, for marks stand there.
    half = longest // 2
    return latex_text(text if len(text) <= longest else f"{text[:half]}…{text[-half:]}")
