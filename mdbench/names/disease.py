"""Disease names: case, punctuation, word order and synonyms. Whole names only, never a part."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from mdbench.core.dataset import Data

_SAME_WORD = {"cancer": "neoplasm", "tumour": "tumor", "leukaemia": "leukemia"}
_NO_MEANING = re.compile(r"['\u2019]s\b|[\u0300-\u036f]|\[(?:unspecific|repeat)\]|\bof(?: the)?\b")
_WORD = re.compile(r"[^\W_]+\+?")
_ABBREVIATED = re.compile(r"(.+)\(([A-Z][A-Z0-9]+)\)")


@lru_cache(maxsize=50_000)
def word_key(name: str) -> str:
    """What spellings of a name share: "Hepatocellular carcinomas (HCC)" has the key of
    "Carcinoma, Hepatocellular"."""
    text = unicodedata.normalize("NFKD", _without_abbreviation(name.strip())).casefold()
    words = map(_singular, _WORD.findall(_NO_MEANING.sub("", text)))
    return " ".join(sorted(_SAME_WORD.get(word, word) for word in words)) or text


def disease_key(name: str) -> str:
    """`word_key`, but the same for all the synonyms in the table, and numbers keep their order."""
    name = synonym_heading(name) or name
    numbers = [word for word in _WORD.findall(name) if word.isdigit()]
    return word_key(name) if numbers == sorted(numbers) else f"{word_key(name)} {numbers}"


def search_words(name: str) -> str:
    """The other words by which `disease_key` would find a name, for a search in a browser."""
    heading = synonym_heading(name)
    keys = [word_key(name), *(key for key, own in synonyms().items() if heading and own == heading)]
    words = dict.fromkeys(word for key in keys for word in key.split())
    words |= {other: None for other, usual in _SAME_WORD.items() if usual in words}
    return " ".join(word for word in words if word not in name.casefold())


def synonym_heading(name: str) -> str:
    """The MeSH heading that the synonym table gives for `name`, or ""."""
    return synonyms().get(word_key(name), "")


@cache
def synonyms() -> dict[str, str]:
    """MeSH headings by the word key of their other names."""
    rows = _table("synonyms.tsv")
    return {word_key(name): heading for heading, names in rows for name in names.split(";")}


def ontology_headings() -> dict[str, str]:
    """MeSH headings for the commonest Disease Ontology names that no other rule matches."""
    return dict(_table("disease-ontology.tsv"))


def given_names(data: Data, column: str) -> list[str]:
    """For each disease, the name that an evidence column such as "mesh" gives it, or ""."""
    given: dict[int, str] = {}
    if column in data.evidence:
        filled = data.evidence[column] != ""
        diseases = data.pairs[data.evidence["pair"][filled], 1]
        given = dict(zip(diseases.tolist(), data.evidence[column][filled].tolist(), strict=True))
    return [given.get(disease, "") for disease in range(len(data.diseases))]


def _table(file: str) -> list[list[str]]:
    lines = Path(__file__).with_name(file).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]


def _singular(word: str) -> str:
    if len(word) <= 3:
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def _without_abbreviation(name: str) -> str:
    """Drop "(HCC)" only if it abbreviates the name: in "Hepatitis (HBV)" it adds meaning."""
    if parts := _ABBREVIATED.fullmatch(name):
        full, short = parts[1].casefold(), parts[2].casefold()
        letters = iter(full)
        if short[0] == full[0] and all(letter in letters for letter in short):
            return parts[1]
    return name
