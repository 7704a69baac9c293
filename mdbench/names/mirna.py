"""miRNA names: case, prefix, locus and arm."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

_NAME = re.compile(
    r"(?:(?P<species>[a-z]{3,4})-)?(?P<kind>micro-?rna|mirna|mir|let)-?(?P<number>\d+[a-z]{0,3}?)"
    r"(?P<locus>-1?\d)?(?P<arm>-[35]p|\*)?"
)
# HGNC's symbols of miRNA genes have no hyphens: MIRLET7A1 is hsa-let-7a-1.
_GENE_SYMBOL = re.compile(r"(?:mir(?=let))?(mir|let)(\d+[a-z]{1,2}|(?<=let)\d+)(1?\d)?")
_DASHES = str.maketrans(dict.fromkeys("_\u2010\u2011\u2012\u2013\u2212", "-"))


class MirnaName(NamedTuple):
    """hsa-let-7a-2-3p has the stem "hsa-let-7a", the locus "-2" and the arm "-3p"."""

    stem: str
    locus: str = ""
    arm: str = ""

    def __str__(self) -> str:
        return "".join(self)

    def agrees_with(self, other: MirnaName) -> bool:
        """Whether the two differ only in a locus or an arm that one of them leaves open."""
        return all(a == b or not a or not b for a, b in zip(self, other, strict=True))


def parse_mirna(name: str) -> MirnaName:
    """The parts of a name. One that is not a miRNA's becomes a stem, trimmed and in lower case."""
    plain = name.strip().lower()
    symbol = _GENE_SYMBOL.fullmatch(plain)
    spelt = "-".join(filter(None, symbol.groups())) if symbol else plain.translate(_DASHES)
    parts = _NAME.fullmatch(spelt)
    if not parts:
        return MirnaName(plain)
    # "has" is a common slip for "hsa", and no species' prefix.
    species = "hsa" if parts["species"] in (None, "has") else parts["species"]
    kind = "let" if parts["kind"] == "let" else "mir"
    return MirnaName(
        f"{species}-{kind}-{parts['number']}", parts["locus"] or "", parts["arm"] or ""
    )


def mirna_spelling(name: str) -> str:
    """One spelling, keeping locus and arm: "miR-21-5p" gives "hsa-mir-21-5p"."""
    return str(parse_mirna(name))


def mirna_stem(name: str) -> str:
    """The name as HMDD v2.0 has it, without locus and arm: "let-7a-2-3p" gives "hsa-let-7a"."""
    return parse_mirna(name).stem


def group_keys(names: Iterable[str]) -> list[str]:
    """For each name, what it shares with the other names of its miRNA.

    Loci share a key. The -3p and the -5p arm are two miRNAs, unless a name among `names` could
    be either of them: each is then the same as that one, so all three share a key.
    """
    parsed = [parse_mirna(name) for name in names]
    either_arm = {name.stem for name in parsed if name.arm in ("", "*")}
    return [name.stem if name.stem in either_arm else name.stem + name.arm for name in parsed]


def is_human_mirna(name: str) -> bool:
    spelling = mirna_spelling(name)
    return spelling.startswith("hsa-") and _NAME.fullmatch(spelling) is not None


def match_mirnas(
    names: Iterable[str],
    catalogue: Iterable[str],
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> list[list[int]]:
    """For each name, the entries of `catalogue` that agree with it.

    `aliases` gives other names by spelling. They are tried for a name that finds nothing itself.
    """
    entries = [parse_mirna(entry) for entry in catalogue]
    by_stem: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        by_stem[entry.stem].append(index)

    def find(wanted: MirnaName) -> list[int]:
        return [i for i in by_stem.get(wanted.stem, ()) if entries[i].agrees_with(wanted)]

    def find_by_alias(wanted: MirnaName) -> list[int]:
        others = map(parse_mirna, (aliases or {}).get(str(wanted), ()))
        found = sorted({index for other in others for index in find(other)})
        # miR-21-5p was once miR-21, which does not make it miR-21-3p.
        return [i for i in found if {entries[i].arm, wanted.arm} != {"-3p", "-5p"}]

    return [find(wanted) or find_by_alias(wanted) for wanted in map(parse_mirna, names)]
