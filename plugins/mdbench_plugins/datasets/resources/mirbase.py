"""What miRBase says of human miRNAs: former names, sequences, families and genomic clusters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from mdbench.names import match_mirnas, mirna_spelling, mirna_stem
from mdbench_plugins.datasets.resources.public_files import read_lines

ALIASES = "mirbase/aliases.txt"
MATURE = "mirbase/mature-hsa.fa"
FAMILIES = "mirbase/mifam.dat"
GENOME = "mirbase/hsa.gff3"

CLUSTER_GAP = 10_000
"""The most bases between neighbouring precursors of a cluster."""


@cache
def _name_histories() -> list[list[str]]:
    """For each human record, the names that it has had, the current one last."""
    rows = (line.split("\t") for line in read_lines(ALIASES) if "\thsa-" in line)
    return [[mirna_spelling(name) for name in row[1].split(";") if name] for row in rows]


@cache
def aliases() -> dict[str, list[str]]:
    """For each spelling, the other names that miRBase has given to the same record."""
    others: dict[str, list[str]] = defaultdict(list)
    for names in _name_histories():
        for name in names:
            others[name] += [other for other in names if other != name]
    return dict(others)


@cache
def current_stems() -> dict[str, str]:
    """Today's stem for each stem. A former one that became several stays itself."""
    became: dict[str, set[str]] = defaultdict(set)
    for names in _name_histories():
        for name in names:
            became[mirna_stem(name)].add(mirna_stem(names[-1]))
    return {stem: min(now) if len(now) == 1 else stem for stem, now in became.items()}


def find_records(mirnas: Iterable[str], catalogue: Iterable[str]) -> list[list[int]]:
    """`match_mirnas`, helped by miRBase's aliases."""
    return match_mirnas(mirnas, catalogue, aliases())


def look_up(mirnas: Iterable[str], records: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each miRNA, the distinct values of its (name, value) records."""
    found = find_records(mirnas, (record[0] for record in records))
    return [list(dict.fromkeys(records[index][1] for index in indices)) for indices in found]


def precursors_of(mirnas: Sequence[str]) -> list[list[str]]:
    """For each miRNA, the accessions of its precursors."""
    rows = (line.split("\t") for line in read_lines(ALIASES) if re.match(r"MI\d+\thsa-", line))
    return look_up(mirnas, [(names.rstrip(";").rpartition(";")[2], key) for key, names in rows])


def mature_sequences() -> list[tuple[str, str]]:
    records = (record.split("\n") for record in "\n".join(read_lines(MATURE)).split(">")[1:])
    return [(title.split()[0], "".join(lines).replace("T", "U")) for title, *lines in records]


def families() -> list[tuple[str, str]]:
    members, family = [], ""
    for tag, *fields in map(str.split, read_lines(FAMILIES)):
        if tag == "ID":
            family = fields[0]
        elif tag == "MI" and fields[1].startswith("hsa-"):
            members.append((fields[1], family))
    return members


def clusters() -> list[tuple[str, str]]:
    """Each precursor with its cluster: a run on one strand, named after where it starts."""
    rows = (line.split("\t") for line in read_lines(GENOME) if "\tmiRNA_primary_transcript" in line)
    precursors = sorted(
        (row[0] + row[6], int(row[3]), int(row[4]), row[8].rpartition("Name=")[2]) for row in rows
    )
    members, cluster, last_strand, last_end = [], "", "", 0
    for strand, start, end, name in precursors:
        if strand != last_strand or start - last_end > CLUSTER_GAP:
            cluster, last_end = f"{strand}:{start}", end
        last_strand, last_end = strand, max(last_end, end)
        members.append((name, cluster))
    return members
