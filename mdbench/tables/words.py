"""How this field names its miRNAs and heads its columns."""

import re
from collections.abc import Sequence

from mdbench.core.parts import Axis

_MIRNA = re.compile(
    r"([a-z]{3,5}[-_])?((mir(na)?|microrna|let|lin)[-_ ]?\d|mir[-_][a-z]+-?\d)|mi(mat)?\d{7}$",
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


def like_diseases(names: Sequence[str]) -> bool:
    """Whether a third of `names` are plainly diseases. Titles of papers are too long to count."""
    sample = _sample(names)
    short = (name for name in sample if name.count(" ") < 6 and _DISEASE.search(name))
    # With no space in any, they may be the pieces of names that were cut at their spaces.
    return 3 * len(list(short)) >= len(sample) and any(" " in name for name in sample)


def _sample(names: Sequence[str]) -> list[str]:
    return [name for name in names[:: len(names) // 1000 + 1] if name]


def heading_key(heading: str) -> str:
    """What is compared of a column's name: its letters and digits, in any case."""
    return re.sub(r"[\W_]", "", heading).casefold()


def headed(row: Sequence[str], axis: Axis) -> list[int]:
    """The columns whose heading names `axis`. Names come before identifiers and indices."""
    keys = [heading_key(cell) for cell in row]
    for qualifier in _QUALIFIERS:
        pattern = re.compile(f"(?!.*(rna|mir)type){_HEADINGS[axis]}({qualifier})")
        if found := [index for index, key in enumerate(keys) if pattern.fullmatch(key)]:
            return found
    return []


def axis_named(heading: str) -> Axis | None:
    """The side that a heading names. Of a corner such as miRNA/disease, the first part counts."""
    first = re.split(r"[/\\]", heading)[0]
    return next((axis for axis in _HEADINGS if headed([first], axis)), None)
