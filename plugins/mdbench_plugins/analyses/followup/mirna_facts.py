"""What helps a biologist to plan an experiment on a candidate."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mdbench import Annotator, Array, Axis, Data, Dataset, Fact, Ints, Kinship, load
from mdbench.names import mirna_spelling
from mdbench_plugins.analyses.followup.evidence import is_of_human_mirnas
from mdbench_plugins.datasets.all_sources import PARTS, AllSources
from mdbench_plugins.datasets.resources import mirbase, mirtarbase
from mdbench_plugins.names.align import place_pairs

MOST_TARGETS = 3
MOST_MEMBERS = 6
_NO_DISEASE = ("A", "B", "E")
"""The branches of MeSH for anatomy, organisms and techniques."""
_IDENTIFIER = re.compile(r"[CD]\d{6,9}|DOID:\d+")
_WITH_DIRECTIONS = ("dbdemc", "hmdd3.2", "mir2disease", "mircancer")


class MirnaFacts(Annotator):
    """Families and clusters, target genes, links to miRBase, and whether a miRNA is up or down."""

    name = "mirna-facts"
    wants = ("family", "cluster", "mesh")

    def kinship(self, data: Data, side: Mapping[str, Array]) -> Mapping[Axis, Kinship]:
        def labels(name: str, axis: Axis) -> list[str]:
            count, given = len(data.names(axis)), side.get(name, np.empty(0))
            is_labels = given.shape == (count,) and given.dtype.kind == "U"
            return given.tolist() if is_labels else [""] * count

        families, clusters = labels("family", "mirna"), labels("cluster", "mirna")
        titles = cluster_titles(data, clusters)
        groups = [
            np.array([each and f"family {each}" for each in families]),
            np.array([each and f"cluster {titles[each]}" for each in clusters]),
        ]
        no_disease = [
            _IDENTIFIER.fullmatch(name) is not None
            or all(place.startswith(_NO_DISEASE) for place in places.split(";"))
            for name, places in zip(data.diseases, labels("mesh", "disease"), strict=True)
        ]
        return {"mirna": Kinship(groups), "disease": Kinship(not_offered=np.array(no_disease))}

    def facts(self, dataset: Dataset, data: Data, pairs: Ints) -> Sequence[Sequence[Fact]]:
        if not is_of_human_mirnas(dataset, data):
            return [()] * len(pairs)
        names = [data.mirnas[row] for row in pairs[:, 0]]
        targets, records = mirtarbase.reported_targets(names), mirbase.precursors_of(names)
        return [[*_targets(own), *_link(ids)] for own, ids in zip(targets, records, strict=True)]

    def remarks(self, dataset: Dataset, data: Data, pairs: Ints) -> Sequence[str]:
        if not is_of_human_mirnas(dataset, data):
            return [""] * len(pairs)
        if not isinstance(dataset, AllSources):
            dataset = AllSources(
                without=tuple(each for each in PARTS if each not in _WITH_DIRECTIONS)
            )
        source = load(dataset.obtainable())
        recorded = source.evidence["direction"] != ""
        directions: dict[int, set[str]] = defaultdict(set)
        for pair, each in zip(
            *(source.evidence[name][recorded].tolist() for name in ("pair", "direction")),
            strict=True,
        ):
            directions[pair].add(each)
        some = replace(source, pairs=source.pairs[list(directions)], evidence={})
        by_cell: dict[tuple[int, ...], set[str]] = defaultdict(set)
        own = list(directions.values())
        origins, cells = place_pairs(some, data, everywhere=True)
        for origin, cell in zip(origins.tolist(), cells.tolist(), strict=True):
            by_cell[tuple(cell)] |= own[origin]
        return [" and ".join(sorted(by_cell[tuple(pair)], reverse=True)) for pair in pairs.tolist()]


def cluster_titles(data: Data, clusters: Sequence[str]) -> dict[str, str]:
    """For each cluster, the names of its members, as in "mir-17/18a/19a"."""
    members: dict[str, list[str]] = defaultdict(list)
    for name, cluster in zip(data.mirnas, clusters, strict=True):
        members[cluster].append(mirna_spelling(name).removeprefix("hsa-"))
    return {cluster: _title(names) for cluster, names in members.items()}


def _title(names: Sequence[str]) -> str:
    # By length first, so that mir-17 comes before mir-106a.
    first, *others = sorted(set(names), key=lambda name: (len(name.rstrip("abcdefgh")), name))
    shown = [name.removeprefix("mir-" * first.startswith("mir-")) for name in others]
    left_out = len(shown) + 1 - MOST_MEMBERS
    return "/".join([first, *shown[: MOST_MEMBERS - 1]]) + f" and {left_out} more" * (left_out > 0)


def _targets(reports: Sequence[mirtarbase.Target]) -> list[Fact]:
    """The genes with the most papers. `reports` are sorted, so ties go by name."""
    best = Counter(each.gene for each in reports).most_common(MOST_TARGETS)
    return [Fact("targets", ", ".join(f"{gene} ({count})" for gene, count in best))] * bool(best)


def _link(accessions: Sequence[str]) -> list[Fact]:
    return [
        Fact("miRBase", "miRBase", f"https://mirbase.org/hairpin/{each}") for each in accessions[:1]
    ]
