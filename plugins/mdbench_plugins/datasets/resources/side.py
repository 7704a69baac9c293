"""Side data looked up by name, for any dataset of human miRNAs and diseases."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from mdbench import Array, Data, Side
from mdbench_plugins.datasets.resources import mesh, mirbase, tcga
from mdbench_plugins.datasets.resources.sources import read_rows, sources
from mdbench_plugins.numerics.semantic import lineage, mean_semantic_similarity

TARGETS = "mirtarbase/strong-evidence.csv"


def spellings() -> dict[str, Side]:
    """The names themselves, for a model that reads something from how they are spelt."""
    return {
        "mirna-names": Side(lambda data: np.array(data.mirnas), independent=True),
        "disease-names": Side(lambda data: np.array(data.diseases), independent=True),
    }


def standard_side_data() -> dict[str, Side]:
    """All the side data that names give. None of it is read until a component asks for it."""
    return {
        **spellings(),
        "semantic": _by_disease(_semantic),
        "mesh": _by_disease(_tree_numbers),
        "mesh-terms": _by_disease(_terms),
        "sequence": _by_mirna(_sequences, mirbase.MATURE),
        "family": _by_mirna(_families, mirbase.FAMILIES),
        "cluster": _by_mirna(_clusters, mirbase.GENOME),
        "targets": _by_mirna(_targets, TARGETS),
        "expression": _by_mirna(lambda data: tcga.breast_expression(data.mirnas)[1], tcga.BRCA),
        "cohort-expression": _by_mirna(_cohort_expression, *tcga.COHORTS, *mesh.FILES),
    }


def _by_disease(read: Callable[[Data], Array]) -> Side:
    return Side(read, independent=True, files=sources(*mesh.FILES))


def _by_mirna(read: Callable[[Data], Array], *files: str) -> Side:
    return Side(read, independent=True, files=sources(*files, mirbase.ALIASES))


def _joined(values: Iterable[Iterable[str]]) -> Array:
    return np.array([";".join(sorted(each)) for each in values])


def _tree_numbers(data: Data) -> Array:
    tree = mesh.load_mesh()
    return _joined(tree.tree_numbers.get(heading, ()) for heading in tree.headings(data))


def _terms(data: Data) -> Array:
    """A (tree number, heading) row for each place of the diseases and of their ancestors."""
    numbers = filter(None, ";".join(_tree_numbers(data)).split(";"))
    places = sorted({ancestor for number in numbers for ancestor in lineage(number)})
    descriptors = mesh.load_mesh().descriptors
    rows = [(place, descriptors.get(place, place)) for place in places]
    return np.array(rows, dtype=str).reshape(-1, 2)


def _semantic(data: Data) -> Array:
    return mean_semantic_similarity(_tree_numbers(data), mesh.load_mesh().descriptors)


def _cohort_expression(data: Data) -> Array:
    return tcga.cohort_expression(data.mirnas, mesh.load_mesh().headings(data))


def _sequences(data: Data) -> Array:
    return _joined(mirbase.look_up(data.mirnas, mirbase.mature_sequences()))


def _targets(data: Data) -> Array:
    return _joined(mirbase.look_up(data.mirnas, read_rows(TARGETS)[1:]))


def _families(data: Data) -> Array:
    return _largest_group(data, mirbase.families())


def _clusters(data: Data) -> Array:
    return _largest_group(data, mirbase.clusters())


def _largest_group(data: Data, members: list[tuple[str, str]]) -> Array:
    """One label a miRNA. A name that covers several loci takes the largest of their groups."""
    sizes = Counter(group for _, group in members)
    groups = mirbase.look_up(data.mirnas, members)
    return np.array([max(sorted(each), key=sizes.__getitem__, default="") for each in groups])
