"""PubMed identifiers, and the papers that the tables of HMDD cite."""

from functools import cache

from mdbench_plugins.datasets.resources.public_files import read_rows

HMDD_32 = "hmdd3.2/causal-info.csv"
HMDD_RECENT = "hmdd4/hmdd-mircancer-merged.xlsx"


def plausible_pmid(text: str) -> int:
    """The identifier, or 0 for unknown. Every paper on miRNAs and disease has eight digits."""
    digits = text.strip().removesuffix(".0")  # A workbook may hold one as a number.
    return int(digits) if len(digits) == 8 and digits.isdecimal() else 0


def listed_pmids(cell: str) -> list[int]:
    return [plausible_pmid(text) for text in cell.split(",")]


@cache
def cited_by_hmdd() -> frozenset[int]:
    rows = (row for file in (HMDD_32, HMDD_RECENT) for row in read_rows(file)[1:])
    return frozenset(pmid for row in rows for pmid in listed_pmids(row[4]))
