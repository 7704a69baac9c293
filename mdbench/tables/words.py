"""How this field names its miRNAs and heads its columns."""

import re
from collections.abc import Sequence

from mdbench.core.parts import Axis

_MIRNA = re.compile(
    r"([a-z]{3,5}[-_])?((mir(na|let)?|microrna|let|lin)[-_ ]?\d|mir[-_][a-z]+-?\d)|mi(mat)?\d{7}$",
    re.IGNORECASE,
)
_OTHER_RNA = re.compile(
    r"([a-z]{3}[-_])?(mir[-_](?!name|id|index)|circ(?!ad|ul|um|rnas?\b|rna[ _]?[ni])|cirs|"
    r"lnc(?!rnas?\b|rna[ _]?[ni])|pir[-_]|snor[ad])|linc\d|snhg\d|nonhsa|ens[gt]0|"
    r"loc\d|(rp\d+-|a[clp]\d{6})|\w+-(as\d?|it\d|ot\d|dt)$|"
    r"(malat1|hotair|h19|meg3|neat1|pvt1|gas5|xist|tug1|uca1|hulc|cdr1as)$",
    re.IGNORECASE,
)
_DISEASE = re.compile(
    r"neoplas|cancer|tumou?r|disease|syndrome|disorder|(oma|itis|emia|osis|pathy)s?\b|^(mesh|doid):",
    re.IGNORECASE,
)
_HEADINGS: dict[Axis, str] = {
    "mirna": r"(mature|precursor)?(mir|(mi|micro|nc|lnc|circ)?rna)s?",
    "disease": r"(disease|cancer|phenotype|disorder)s?",
}
_QUALIFIERS = ("|names?|symbol|type", "ids?", "index|idx")


def is_mirna(name: str) -> bool:
    """Whether `name` is written as miRNAs are: hsa-mir-21, miR-21-5p, let-7a, MIMAT0000076."""
    return bool(_MIRNA.match(name))


def mostly_mirnas(names: Sequence[str]) -> bool:
    sample = _sample(names)
    return 2 * sum(map(is_mirna, sample)) > len(sample)


def is_rna(name: str) -> bool:
    """Whether `name` is written as a miRNA, circRNA, lncRNA or piRNA is."""
    return is_mirna(name) or bool(_OTHER_RNA.match(name))


def is_disease(name: str) -> bool:
    """Whether `name` is plainly a disease. Titles of papers are too long to count."""
    return name.count(" ") < 6 and bool(_DISEASE.search(name))


def axis_of(names: Sequence[str]) -> Axis | None:
    """The side of which a quarter of `names` plainly are. Any RNA takes the miRNAs' side."""
    sample = _sample(names)
    rnas, diseases = sum(map(is_rna, sample)), sum(map(is_disease, sample))
    if 4 * max(rnas, diseases) < len(sample) or rnas == diseases:
        return None
    return "mirna" if rnas > diseases else "disease"


def are_sequences(cells: Sequence[str]) -> bool:
    sample = _sample(cells)
    return 2 * sum(bool(re.fullmatch("[ACGTUNacgtun;]{4,}", cell)) for cell in sample) > len(sample)


def like_diseases(names: Sequence[str]) -> bool:
    """Whether a third of `names` are plainly diseases."""
    sample = _sample(names)
    # With no space in any, they may be the pieces of names that were cut at their spaces.
    return 3 * sum(map(is_disease, sample)) >= len(sample) and any(" " in name for name in sample)


def _sample(names: Sequence[str]) -> list[str]:
    return [name for name in names[:: len(names) // 1000 + 1] if name]


def heading_key(heading: str) -> str:
    """What is compared of a column's name: its letters and digits, in any case."""
    key = re.sub(r"[\W_]", "", heading).casefold()
    return "species" if key == "specise" else key  # So spelt in RNADisease's downloads.


def numbers_rows(heading: str) -> bool:
    """Whether `heading` is one that pandas, R or people give to a column of row numbers."""
    return bool(re.fullmatch(r"(unnamed|level|x)\d*|index|idx|no|num|id", heading_key(heading)))


def headed(row: Sequence[str], axis: Axis) -> list[int]:
    """The columns whose heading names `axis`. Names come before identifiers and indices."""
    keys = [heading_key(cell) for cell in row]
    for qualifier in _QUALIFIERS:
        pattern = re.compile(f"(?!.*(rna|mir)type){_HEADINGS[axis]}({qualifier})")
        if found := [index for index, key in enumerate(keys) if pattern.fullmatch(key)]:
            return found
    return []


def are_automatic(names: Sequence[str]) -> bool:
    """Whether `names` only count, as 0, 1, 2 and R's V1, V2, V3 do."""
    found = [re.fullmatch(r"(?:V|X|mirna-|disease-)?([0-9]{1,9})", name) for name in names]
    numbers = [int(each[1]) for each in found if each]
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(names)))


def axis_named(heading: str) -> Axis | None:
    """The side that a heading names. Of a corner such as miRNA/disease, the first part counts."""
    first = re.split(r"[/\\]", heading)[0]
    return next((axis for axis in _HEADINGS if headed([first], axis)), None)
