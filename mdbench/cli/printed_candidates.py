"""A prediction as tables in a terminal."""

from collections.abc import Mapping, Sequence

import pandas as pd

from mdbench.drawing.table import Table
from mdbench.drawing.terminal import say, show, wrapped
from mdbench.prediction import wording
from mdbench.prediction.listing import Listing, Row, SourceName, by_rank, not_counted, records
from mdbench.prediction.result import Prediction


def print_prediction(found: Prediction) -> None:
    say(found.title, bold=True)
    for warning in found.warnings:
        say(wrapped(warning), "yellow")
    if found.candidates.empty:
        say("Every pair is known already. Add --include-known to rank those.")
    for listing in found.lists():
        say(f"\n{listing.query}", bold=True)
        say(wrapped(listing.opening) + "\n")
        noun = {listing.listed: found.nouns.of(listing.listed)}
        show(Table.of(_figures(listing, found.source_names).rename(columns=noun)))
        say()
        show(Table.of(listing.candidates[["rank", listing.listed, "why"]].rename(columns=noun)))
        say()
        for sentence in listing.sentences:
            say(wrapped(sentence))
    say()
    if len(found.candidates):
        say(wrapped(f"The column why has {wording.WHY_MEANING}"))
    for name in found.source_names.values():
        if name.about:
            say(wrapped(f"{name.title}: {name.about}."))
    for note in found.notes[len(found.warnings) :]:
        say(wrapped(note))


def _figures(listing: Listing, sources: Mapping[str, SourceName]) -> pd.DataFrame:
    rows = listing.candidates
    table = rows[["rank", listing.listed]].assign(
        standing=rows["top percent"].map(wording.standing)
    )
    if len(listing.back_test):
        ours = rows["reported later"].map(wording.percent)
        floor = rows["floor reported later"].map(wording.percent)
        table["reported later (by counting)"] = (ours + " (" + floor + ")").where(ours != "", "")
    if not listing.all_new:
        table["status"] = rows["status"]
    for label, facts in listing.facts[listing.facts["url"] == ""].groupby("label"):
        table[str(label)] = rows["rank"].map(facts.set_index("rank")["text"]).fillna("")
    if sources:
        papers = by_rank(listing.papers)
        table["evidence"] = [_evidence(row, papers[row["rank"]], sources) for row in records(rows)]
    return table


def _evidence(row: Row, papers: Sequence[Row], sources: Mapping[str, SourceName]) -> str:
    """The verdict, the best paper and its source, and the other sources that list the pair."""
    parts = [wording.verdict(row["evidence"], row["weight"])]
    if papers:
        best = papers[0]
        pmid = f", PMID {best['pmid']}" if best["pmid"] else ""
        parts[0] += f" ({sources[best['source']].title}{pmid})"
    if others := dict.fromkeys(sources[each["source"]].title for each in papers[1:]):
        parts.append(f"{len(papers) - 1} more in {', '.join(others)}")
    if uncounted := not_counted(row, sources):
        parts.append(f"not counted: {uncounted}")
    return "; ".join(parts)
