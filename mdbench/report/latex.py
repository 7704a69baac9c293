"""Tables and the methods text for pdflatex. They need booktabs only.

Nothing is scaled. A table that is too wide for a column spans both, and one too wide for that is
cut into several.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from mdbench.drawing.table import Datum, Table
from mdbench.report.comparison_tables import SECONDS
from mdbench.report.latex_text import latex_label, latex_text
from mdbench.report.marks import meaning, signs_for
from mdbench.report.methods.citations import methods_text, table_path
from mdbench.report.outline import outline
from mdbench.results.results import Results

# In points. The widths are those of LaTeX's two-column article on A4, which is narrower than most.
_COLUMN, _PAGE, _GAP = 220, 450, 8
_SIZES = (8, 7)
_WIDEST_LABEL, _WIDEST_HEADING, _WIDEST_PROSE = 125, 58, 300
_LINES_PER_PAGE = 42
_LONGEST_TEXT = 1500


def latex_files(results: Results, figures: Mapping[str, bytes]) -> dict[str, bytes]:
    """A file for each table, methods.tex, and report.tex, which sets them all."""
    report, spread = outline(results), results.manifest.get("spread", "sd")
    tables = {
        f"{table_path(table)}.tex": "\n".join(_floats(table, spread))
        for kind, own in report.tables.items()
        for table in own
        if kind != "problems"
    }
    document = [
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=2cm]{geometry}",
        r"\usepackage{booktabs}",
        r"\begin{document}\sloppy",
        f"\\section*{{{latex_text(report.title)}}}",
        r"\input{methods.tex}\clearpage",
        *(f"\\input{{{path.removeprefix('paper/')}}}\\clearpage" for path in tables),
        *([r"\bibliographystyle{plain}\bibliography{references}"] if report.bibliography else []),
        r"\end{document}",
    ]
    files = {
        **tables,
        "paper/methods.tex": "{\\sloppy " + methods_text(report.methods, latex=True) + "\\par}",
        "paper/report.tex": "\n".join(document),
        "paper/references.bib": report.bibliography,
    }
    return {path: f"{text}\n".encode() for path, text in files.items() if text}


class _Column:
    """A column's cells as plain lines of text, and the width that they need."""

    def __init__(
        self, heading: str, data: Sequence[Datum], spread: str, signs: Mapping[str, str]
    ) -> None:
        self.heading, self.data, self.is_numeric = heading, data, data[0].value is not None
        self.texts = [_plain(datum, spread, signs) for datum in data]

    def width(self, size: int, widest_text: float) -> float:
        body = size * max(_ems(line) for text in self.texts for line in text.split("\n"))
        heading = min(size * _ems(self.heading), _WIDEST_HEADING)
        return max(body if self.is_numeric else min(body, widest_text), heading) + 1

    def cell(self, row: int, size: int, width: float) -> str:
        text, datum = self.texts[row], self.data[row]
        if not self.is_numeric:
            return _wrapped(text, size, width, r"\raggedright", "t")
        first, *below = (
            re.sub(r"(?<![a-z])-", "$-$", latex_text(line)) for line in text.split("\n")
        )
        first = f"\\textbf{{{first}}}" if datum.best else first
        # A sign takes no width, so that the digits of a column stay in line.
        first += f"\\rlap{{{latex_text(datum.sign.symbol)}}}" if datum.sign else ""
        if below:
            return f"\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{first}\\\\{below[0]}\\end{{tabular}}"
        return first


def _floats(table: Table, spread: str) -> Iterator[str]:
    signs = signs_for(mark for row in table.rows for datum in row for mark in datum.marks)
    columns = [
        _Column(heading, [row[index] for row in table.rows], spread, signs)
        for index, heading in enumerate(table.headings)
        if heading != SECONDS
    ]
    shown = {
        "sd": " After ± stands the SD between splits.",
        "interval": " Brackets are 95% intervals.",
    }
    has_spread = any(datum.std_text for row in table.rows for datum in row)
    caption = f"{table.title}. {table.explanation}{shown.get(spread, '') * has_spread}"
    key = [*(f"{meaning(mark)}." for mark in table.marks)]
    key += [f"{sign} {meaning(mark)}." for mark, sign in signs.items()]
    footnote = latex_text(" ".join([*key, table.key]).strip())
    label = f"\\label{{{latex_label('tab', table_path(table))}}}"
    for size, widths in _layouts(columns):
        environment = "table" if _total(widths) <= _COLUMN else "table*"
        for rows in _pages(widths, size):
            lines = [
                (
                    _wrapped(
                        each.heading,
                        size,
                        width,
                        r"\raggedleft" if each.is_numeric else r"\raggedright",
                        "b",
                    )
                    for each, width in widths.items()
                ),
                *([each.cell(row, size, width) for each, width in widths.items()] for row in rows),
            ]
            heading, *body = (" & ".join(line) + r" \\" for line in lines)
            alignment = "".join("r" if each.is_numeric else "l" for each in widths)
            yield "\n".join(
                [
                    f"\\begin{{{environment}}}[tp]\\centering",
                    f"\\caption{{{_breakable(caption)}}}{label}\\smallskip",
                    f"\\fontsize{{{size}}}{{{size + 2}}}\\selectfont\\tabcolsep={_GAP // 2}pt",
                    f"\\begin{{tabular}}{{{alignment}}}\\toprule",
                    f"{heading} \\midrule",
                    *body,
                    r"\bottomrule\end{tabular}\par\smallskip",
                    f"\\parbox{{\\linewidth}}{{\\raggedright {footnote}}}",
                    f"\\end{{{environment}}}",
                ]
            )
            caption, label = f"{table.title}, continued.", ""


def _layouts(columns: Sequence[_Column]) -> Iterator[tuple[int, dict[_Column, float]]]:
    """A type size and the width of each column, for as few tables as will hold them all."""
    *others, last = columns
    for size in _SIZES:
        widths = {each: each.width(size, _WIDEST_LABEL) for each in others}
        # A last column of prose takes the room that is left.
        room = min(max(_PAGE - _total(widths) - _GAP, _WIDEST_HEADING * 1.5), _WIDEST_PROSE)
        widths[last] = last.width(size, room)
        if _total(widths) <= _PAGE:
            break
    labels, *rest = columns
    part = {labels: widths[labels]}
    for column in rest:
        if _total(part) + widths[column] + _GAP > _PAGE:
            yield size, part
            part = {labels: widths[labels]}
        part[column] = widths[column]
    yield size, part


def _total(widths: Mapping[_Column, float]) -> float:
    return sum(widths.values()) + _GAP * len(widths)


def _pages(widths: Mapping[_Column, float], size: int) -> Iterator[list[int]]:
    page: list[int] = []
    room = _LINES_PER_PAGE
    for row, texts in enumerate(zip(*(each.texts for each in widths), strict=True)):
        lines = max(
            text.count("\n") + 1 if each.is_numeric else math.ceil(size * _ems(text) / width)
            for text, (each, width) in zip(texts, widths.items(), strict=True)
        )
        if page and lines > room:
            yield page
            page, room = [], _LINES_PER_PAGE
        page.append(row)
        room -= lines
    yield page


def _plain(datum: Datum, spread: str, signs: Mapping[str, str]) -> str:
    if datum.value is None:
        text = datum.text if len(datum.text) < _LONGEST_TEXT else f"{datum.text[:_LONGEST_TEXT]}…"
        return " ".join(text.split()) + "".join(signs[mark] for mark in datum.marks)
    is_gap = datum.text.startswith(("+", "-")) and not datum.std_text
    if datum.interval_text and (spread == "interval" or (is_gap and spread != "none")):
        return f"{datum.text}\n{datum.interval_text}"
    return f"{datum.text} {datum.std_text}".strip() if spread == "sd" else datum.text


def _ems(text: str) -> float:
    """A generous width in Computer Modern."""
    return sum(map(_em, text))


@cache
def _em(letter: str) -> float:
    if latex_text(letter).startswith("(U+"):
        return 5.5
    if letter in " .,:;il[]()-":
        return 0.36
    return 0.62 if letter.isdigit() or (letter.islower() and letter not in "mw") else 0.9


def _wrapped(text: str, size: int, width: float, ragged: str, anchor: str) -> str:
    if size * _ems(text) <= width:
        return latex_text(text)
    return f"\\parbox[{anchor}]{{{width:.0f}pt}}{{{ragged}\\strut{{}}{_breakable(text, 8)}\\strut}}"


def _breakable(text: str, longest: int = 16) -> str:
    """TeX does not hyphenate labels and paths, so a long word may break anywhere."""
    pieces = re.findall(rf"\s*\S{{1,{longest}}}", text)
    later = (
        ("" if piece[0].isspace() else r"\penalty500{}") + latex_text(piece) for piece in pieces[1:]
    )
    return "".join([*map(latex_text, pieces[:1]), *later])
