"""A prediction, and the files that it can be saved as."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from pathlib import Path

import pandas as pd

from mdbench.core.atomic import write_atomically
from mdbench.core.nouns import Nouns
from mdbench.core.text import csv_bytes
from mdbench.drawing import render_page
from mdbench.drawing.workbook import workbook
from mdbench.errors import InputError
from mdbench.names import rules
from mdbench.prediction import listing, wording
from mdbench.prediction.listing import Listing, SourceName, records
from mdbench.prediction.why import LEAD_INS

SUMMARY_COLUMNS = ["query", "outcome", "of", "covered", "found", "degree", "chance"]
WEIGHT_COLUMNS = ["query", "weight", "of", "found", "degree", "chance"]


@dataclass(frozen=True, eq=False)
class Prediction:
    """The top candidates of each query, which is a disease or a miRNA that was asked about."""

    title: str
    candidates: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`query`, `rank`, `mirna`, `disease`, `score`, `top percent`, `popularity rank`, `status`
    (new, known or hidden), `evidence` (the verdict of all sources together) and its `weight`, a
    column for each source, `pmids`, `papers`, any back-test's shares, and `why`."""
    summary: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`query` and `outcome` (known, hidden or confirmed). `of` so many listed pairs, the sources
    `covered` some, the model `found` some, and `degree` and `chance` would have found some."""
    withheld: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For the listed kind's names that were hidden: `query`, the pair, `status`, `rank`, `of`."""
    weights: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The confirmed counts of `summary`, split by the `weight` of each pair's best evidence."""
    papers: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each report that confirms a candidate: its `source`, `weight`, `pmid` or `title`,
    and how many `mirnas` the source lists for the paper."""
    related: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each training pair that a `why` names: the `kind` and name of the `related`
    entity, the `relation`, the pair's `pmids`, and a `remark` such as "down"."""
    facts: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each thing that helps to follow a candidate up: its `label`, `text` and `url`."""
    back_test: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each query and band of ranks. `of` so many candidates in earlier `lists`, some
    were `found` by later papers. So were some of each floor's, and some would be by `chance`."""
    source_names: Mapping[str, SourceName] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Those of `notes` that stand above the lists."""
    scope: str = ""
    may_flatter: bool = False
    """Whether the back-test counts hits of a kind that these lists leave out."""
    nouns: Nouns = field(default_factory=Nouns)

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the sources' columns."""
        return tuple(self.source_names)

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in (self.title, *self.notes))
        shown = self.candidates.drop(columns=["pmids", "papers"], errors="ignore")
        return lines + shown.to_html(index=False) + self.summary.to_html(index=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The candidates, and each other table that has a row."""
        others = {
            "summary": self.summary,
            "withheld": self.withheld,
            "weights": self.weights,
            "papers": self.papers,
            "related": self.related,
            "facts": self.facts,
            "back-test": self.back_test,
        }
        filled = {name: table for name, table in others.items() if len(table)}
        return {"candidates": self.candidates, **filled}

    def lists(self) -> Iterator[Listing]:
        """Each query's part of the prediction."""
        tables = self.candidates, self.papers, self.related, self.facts, self.back_test
        places = [table.groupby("query").indices for table in tables]
        for query in self.candidates["query"].unique():
            own = (
                table.iloc[rows.get(query, [])] for table, rows in zip(tables, places, strict=True)
            )
            one = Listing(query, "", self.sentences(query), *own)
            noun = self.nouns.of(one.listed)
            yield one._replace(opening=wording.opening(one, noun, self.scope, self.may_flatter))

    def sentences(self, query: str) -> list[str]:
        """The counts for one query, in words."""
        summary, weights, withheld, back_test = (
            records(table[table["query"] == query])
            for table in (self.summary, self.weights, self.withheld, self.back_test)
        )
        return [
            *map(wording.count_sentence, summary),
            *wording.weight_sentences(weights),
            *map(wording.withheld_sentence, withheld),
            *wording.back_test_sentences(back_test),
        ]

    def csv(self) -> bytes:
        return csv_bytes(self.candidates)

    def xlsx(self) -> bytes:
        notes = [
            self.title,
            *(each.opening for each in self.lists()),
            *self.notes,
            f"The column why has {wording.WHY_MEANING}",
        ]
        return workbook({**self.tables(), "notes": pd.DataFrame({"note": notes})})

    def html(
        self, chart: bytes | None = None, chart_stem: str = "", beside: tuple[str, ...] = ()
    ) -> bytes:
        """A page, with `chart` (an SVG of the counts) above the lists if one is given.

        It links the files that lie `beside` it or, with none, carries the candidates as CSV.
        """
        lists = list(self.lists())
        return render_page(
            files(__package__).joinpath("candidates.html").read_text(encoding="utf-8"),
            self.title,
            found=self,
            lists=lists,
            lead_ins={axis: self.nouns.worded(text) for axis, text in LEAD_INS.items()},
            chart=chart,
            chart_stem=chart_stem,
            beside=beside,
            csv_name="-".join(re.findall(r"\w+", self.title.lower())) + ".csv",
            listing=listing,
            names=rules,
            wording=wording,
        )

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
