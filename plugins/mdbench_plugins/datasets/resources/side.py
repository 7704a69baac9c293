"""Side data looked up by name, for any dataset of human miRNAs and diseases."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from mdbench import Array, Axis, Data, Dataset, Description, Side
from mdbench_plugins.datasets.resources import mesh, mirbase, mirtarbase, tcga
from mdbench_plugins.datasets.resources.public_files import sources
from mdbench_plugins.numerics.mesh_trees import lineage, mean_semantic_similarity


def spellings() -> dict[str, Side]:
    """The names themselves, for a model that reads something from how they are spelt."""
    return {
        "mirna-names": Side(lambda data: np.array(data.mirnas), independent=True, axes=("mirna",)),
        "disease-names": Side(
            lambda data: np.array(data.diseases), independent=True, axes=("disease",)
        ),
    }


def standard_side_data() -> dict[str, Side]:
    """All the side data that names give. None of it is read until a component asks for it."""
    return {
        **spellings(),
        **mesh_side_data(mesh.load_mesh, mesh.FILES),
        "sequence": _by_mirna(_sequences, ("mirna",), mirbase.MATURE),
        "family": _by_mirna(_families, ("mirna",), mirbase.FAMILIES),
        "cluster": _by_mirna(_clusters, ("mirna",), mirbase.GENOME),
        "targets": replace(
            _by_mirna(_targets, ("mirna",), *mirtarbase.FILES), by_paper=_targets_by_paper
        ),
        "expression": _by_mirna(_expression, ("mirna", None), tcga.BRCA),
        "cohort-expression": _by_mirna(
            _cohort_expression, ("mirna", "disease"), *tcga.COHORTS, *mesh.FILES
        ),
    }


def mesh_side_data(load_tree: Callable[[], mesh.Tree], files: Sequence[str]) -> dict[str, Side]:
    """The part of it that a MeSH tree gives. `load_tree` reads `files`."""

    def side(read: Callable[[mesh.Tree, Data], Array], *axes: Axis | None) -> Side:
        on_tree = partial(_on_tree, read, load_tree)
        return Side(on_tree, independent=True, files=sources(*files), axes=axes)

    return {
        "semantic": side(_semantic, "disease", "disease"),
        "mesh": side(_tree_numbers, "disease"),
        "mesh-terms": side(_terms, None, None),
        "disease-text": side(_scope_notes, "disease"),
    }


def disease_side_data() -> dict[str, Side]:
    """The part of it that describes diseases."""
    names = ("semantic", "mesh", "mesh-terms", "disease-text", "cohort-expression")
    return {name: side for name, side in standard_side_data().items() if name in names}


class HumanNames(Dataset):
    """A dataset of human miRNAs and diseases, whose side data is looked up by name."""

    reports_until: ClassVar[int | None] = None

    def describe(self) -> Description:
        return Description(reports_until=self.reports_until)

    def placeable_diseases(self) -> Sequence[str]:
        places = mesh.load_mesh().tree_numbers.items()
        return [
            name for name, own in places if any(n.startswith(mesh.DISEASE_BRANCHES) for n in own)
        ]

    def side_data(self) -> Mapping[str, Side]:
        return standard_side_data()

    def side_data_by_name(self) -> Mapping[str, Side]:
        return disease_side_data()


def _on_tree(
    read: Callable[[mesh.Tree, Data], Array], load_tree: Callable[[], mesh.Tree], data: Data
) -> Array:
    return read(load_tree(), data)


def _by_mirna(read: Callable[[Data], Array], axes: tuple[Axis | None, ...], *files: str) -> Side:
    return Side(read, independent=True, files=sources(*files, mirbase.ALIASES), axes=axes)


def _joined(values: Iterable[Iterable[str]]) -> Array:
    return np.array([";".join(sorted(each)) for each in values])


def _tree_numbers(tree: mesh.Tree, data: Data) -> Array:
    return _joined(tree.tree_numbers.get(heading, ()) for heading in tree.headings(data))


def _terms(tree: mesh.Tree, data: Data) -> Array:
    """A (tree number, heading) row for each place of the diseases and of their ancestors."""
    numbers = filter(None, ";".join(_tree_numbers(tree, data)).split(";"))
    places = sorted({ancestor for number in numbers for ancestor in lineage(number)})
    rows = [(place, tree.descriptors.get(place, place)) for place in places]
    return np.array(rows, dtype=str).reshape(-1, 2)


def _semantic(tree: mesh.Tree, data: Data) -> Array:
    return mean_semantic_similarity(_tree_numbers(tree, data), tree.descriptors)


def _scope_notes(tree: mesh.Tree, data: Data) -> Array:
    return np.array([tree.scope_notes.get(heading, "") for heading in tree.headings(data)])


def _expression(data: Data) -> Array:
    return tcga.breast_expression(data.mirnas)[1]


def _cohort_expression(data: Data) -> Array:
    return tcga.cohort_expression(data.mirnas, mesh.load_mesh().headings(data))


def _sequences(data: Data) -> Array:
    return _joined(mirbase.look_up(data.mirnas, mirbase.mature_sequences()))


def _targets(data: Data) -> Array:
    return _joined({each.gene for each in own} for own in mirtarbase.targets_of(data))


def _targets_by_paper(data: Data) -> Array:
    targets = mirtarbase.targets_of(data)
    rows = [(row, each.gene, each.pmid) for row, own in enumerate(targets) for each in own]
    return np.array(rows, dtype=str).reshape(-1, 3)


def _families(data: Data) -> Array:
    return _largest_group(data, mirbase.families())


def _clusters(data: Data) -> Array:
    return _largest_group(data, mirbase.clusters())


def _largest_group(data: Data, members: list[tuple[str, str]]) -> Array:
    """One label a miRNA. A name that covers several loci takes the largest of their groups."""
    sizes = Counter(group for _, group in members)
    groups = mirbase.look_up(data.mirnas, members)
    return np.array([max(sorted(each), key=sizes.__getitem__, default="") for each in groups])
