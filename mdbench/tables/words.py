"""How this field names its miRNAs and heads its columns."""

import re
from collections.abc import Sequence

from mdbench.core.similarity import Axis

_MIRNA = re.compile(
    r"([a-z]{3,5}[-_])?((mir(na)?|microrna|let|lin)[-_ ]?\d|mir[-_][a-z]+-?\d)|mi(mat)?\d{7}$",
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
    sample = [name for name in names[:: len(names) // 1000 + 1] if name]
    return 2 * sum(map(is_mirna, sample)) > len(sample)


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
    first = re.split(r"[/\\]", heading)[:1]
    return next((axis for axis in _HEADINGS if headed(first, axis)), None)
