"""A prediction, and the files that it can be saved as."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from mdbench.core.atomic import write_atomically
from mdbench.core.text import csv_bytes
from mdbench.drawing import render_page
from mdbench.errors import InputError
from mdbench.prediction.ranking import CONFIRMED, TRAINED_ON

SUMMARY_COLUMNS = ["query", "outcome", "of", "covered", "found", "degree", "chance"]


@dataclass(frozen=True, eq=False)
class Prediction:
    """The top candidates of each query, which is a disease or a miRNA that was asked about."""

    title: str
    candidates: pd.DataFrame
    """`query`, `rank`, `mirna`, `disease`, `score`, `status` (new, known or hidden), `evidence`
    (the verdict of all sources together), a column for each source, and `pmids`."""
    summary: pd.DataFrame
    """`query` and `outcome` (known, hidden or confirmed). `of` so many listed pairs, the sources
    `covered` some, the model `found` some, and `degree` and `chance` would have found some."""
    withheld: pd.DataFrame
    """For the listed kind's names that were hidden: `query`, the pair, `status`, `rank`, `of`."""
    sources: tuple[str, ...]
    notes: tuple[str, ...]

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in (self.title, *self.notes))
        return lines + self.candidates.to_html(index=False) + self.summary.to_html(index=False)

    def lists(self, numbered: bool = False) -> Iterator[tuple[str, pd.DataFrame]]:
        """Each query and its candidates, with sources named or `numbered`, not a column each."""
        marks = [str(i + 1) if numbered else name for i, name in enumerate(self.sources)]

        def saying(verdict: str, rows: pd.DataFrame) -> list[str]:
            said = (rows[list(self.sources)] == verdict).to_numpy()
            return [("," if numbered else ", ").join(compress(marks, row)) for row in said]

        for query, rows in self.candidates.groupby("query", sort=False):
            listed = "mirna" if (rows["disease"] == query).all() else "disease"
            table = rows[["rank", listed, "score"]].copy()
            if (rows["status"] != "new").any():
                table["status"] = rows["status"]
            if self.sources:
                table["evidence"] = rows["evidence"]
                table["confirmed by"] = saying(CONFIRMED, rows)
                if any(uncounted := saying(TRAINED_ON, rows)):
                    table["not counted"] = uncounted
                table["pmids"] = rows["pmids"]
            yield str(query), table

    def sentences(self, query: str) -> list[str]:
        """`summary` and `withheld` for one query, in words."""
        counts, withheld = (
            table[table["query"] == query].to_dict("records")
            for table in (self.summary, self.withheld)
        )
        return [_count_sentence(row) for row in counts] + [
            f"With the labels hidden, {row['mirna']} and {row['disease']} "
            f"({'a' if row['status'] == 'hidden' else 'not a'} known pair) "
            f"rank {row['rank']} of {row['of']}."
            for row in withheld
        ]

    def csv(self) -> bytes:
        return csv_bytes(self.candidates)

    def xlsx(self) -> bytes:
        import xlsxwriter

        content = io.BytesIO()
        sheets = {
            "candidates": self.candidates,
            "summary": self.summary,
            "withheld": self.withheld,
            "notes": pd.DataFrame({"note": [self.title, *self.notes]}),
        }
        with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
            for name, table in sheets.items():
                if len(table) or name == "candidates":
                    _fill_sheet(book.add_worksheet(name), table, book.add_format({"bold": True}))
        return content.getvalue()

    def html(self, chart: bytes | None = None, chart_stem: str = "") -> bytes:
        """A page, with `chart` (an SVG of the counts) above the lists if one is given."""
        template = files(__package__).joinpath("candidates.html").read_text(encoding="utf-8")
        return render_page(template, self.title, found=self, chart=chart, chart_stem=chart_stem)

    def save(self, path: Path) -> None:
        try:
            write_atomically(path, writer_for(path)(self))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Choose another --out.") from error


def writer_for(path: Path) -> Callable[[Prediction], bytes]:
    writers: dict[str, Callable[[Prediction], bytes]] = {
        ".csv": Prediction.csv,
        ".xlsx": Prediction.xlsx,
        ".html": Prediction.html,
    }
    if path.suffix.lower() not in writers:
        raise InputError(f"{path}: unknown kind of file. End its name in {', '.join(writers)}.")
    return writers[path.suffix.lower()]


def _count_sentence(row: dict[Any, Any]) -> str:
    beside = f"(degree {row['degree']}, chance {row['chance']:.1f})"
    if row["outcome"] != CONFIRMED:
        return f"{row['found']} of the top {row['of']} are {row['outcome']} pairs {beside}."
    if not row["of"]:
        return "Every listed pair was trained on, so none can be confirmed."
    if not row["covered"]:
        return "No independent source covers these pairs, so none can be confirmed."
    missing = row["of"] - row["covered"]
    gap = f" No independent source covers {missing} of them." if missing else ""
    return f"{row['found']} of {row['of']} pairs not trained on are confirmed {beside}.{gap}"


def _fill_sheet(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    # Left to itself, the library would turn some names into formulas and links.
    sheet.add_write_handler(str, type(sheet).write_string)
    sheet.write_row(0, 0, table.columns, bold)
    for number, row in enumerate(table.itertuples(index=False), start=1):
        sheet.write_row(number, 0, row)
    sheet.freeze_panes(1, 0)
    sheet.autofit()
