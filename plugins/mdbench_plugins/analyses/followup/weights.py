"""Telling causal reports, focused studies and screens apart, by a database's own columns."""

from collections import defaultdict
from typing import Any

from mdbench import Data, Support, Weight
from mdbench.names import mirna_stem

MOST_IN_FOCUS = 5
"""A paper for which a database lists more miRNAs than this is a screen."""
_EXPRESSION_CATEGORIES = ("tissue_expression", "circulation_biomarker")

Paper = tuple[int, str]
"""A PMID or, without one, a title."""
_NO_PAPER: Paper = (0, "")


def weighed_reports(source: Data, *, only_expression: bool) -> dict[int, list[Support]]:
    """The reports of each pair, by its index. `only_expression` holds for every row."""
    pairs = source.evidence["pair"].tolist() if source.evidence else range(len(source.pairs))

    def column(name: str, blank: object) -> list[Any]:
        if name not in source.evidence:
            return [blank] * len(pairs)
        return list(source.evidence[name].tolist())

    titles = (title.strip() for title in column("title", ""))
    papers: list[Paper] = list(zip(column("pmid", 0), titles, strict=True))
    stems = [mirna_stem(name) for name in source.mirnas]
    studied: dict[Paper, set[str]] = defaultdict(set)
    for paper, mirna in zip(papers, source.pairs[pairs, 0].tolist(), strict=True):
        if paper != _NO_PAPER:
            studied[paper].add(stems[mirna])

    supports: dict[int, list[Support]] = defaultdict(list)
    described = column("causal", False), column("category", ""), column("method", "")
    for pair, paper, causal, category, method in zip(pairs, papers, *described, strict=True):
        mirnas = len(studied[paper])
        expression = only_expression or category.startswith(_EXPRESSION_CATEGORIES)
        if causal:
            support = Support("causal", *paper, mirnas)
        elif mirnas > MOST_IN_FOCUS or method.strip().casefold() == "microarray":
            support = Support("screen", *paper, mirnas)
        elif paper == _NO_PAPER:
            support = Support("screen" if expression else "listed")
        else:
            kind: Weight = "expression" if expression else "focused" if category else "paper"
            support = Support(kind, *paper, mirnas)
        supports[pair].append(support)
    return supports
