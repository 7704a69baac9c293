"""When two names stand for one miRNA or one disease. Every dataset gets these rules."""

from mdbench.names.disease import (
    disease_key,
    given_names,
    ontology_headings,
    synonym_heading,
    word_key,
)
from mdbench.names.mirna import (
    is_human_mirna,
    match_mirnas,
    mirna_spelling,
    mirna_stem,
    parse_mirna,
)
from mdbench.names.rules import entity_key, regrouped
from mdbench.names.spelling import case_key, name_key, plain_name, positions

__all__ = [
    "case_key",
    "disease_key",
    "entity_key",
    "given_names",
    "is_human_mirna",
    "match_mirnas",
    "mirna_spelling",
    "mirna_stem",
    "name_key",
    "ontology_headings",
    "parse_mirna",
    "plain_name",
    "positions",
    "regrouped",
    "synonym_heading",
    "word_key",
]
