"""The `features` and `links` of a dataset's entry, as side data."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mdbench.core.additions import FeatureFile, LinkFile, NameFile
from mdbench.core.arrays import Array
from mdbench.core.dataset import Data, Dataset, Side
from mdbench.core.parts import AXES, Axis
from mdbench.errors import InputError
from mdbench.side_files.entities import Entities
from mdbench.side_files.feature_tables import read_features
from mdbench.side_files.graph import Graph


def all_side_data(dataset: Dataset) -> dict[str, Side]:
    """The dataset's own, and what its entry adds."""
    own, additions = dict(dataset.side_data()), dataset.additions
    entities, added = partial(Entities, own), {}
    for name, file in additions.features.items():
        read = partial(_features, file, entities)
        added[name] = Side(read, file.independent, _paths(file), (file.of, None), from_user=True)
    graph = Graph(additions.links, entities)
    # Links to one kind of node share its index, so each depends on the files of all.
    paths = [path for file in additions.links.values() for path in _paths(file)]
    for name, links in additions.links.items():
        axes = tuple(map(_axis, links.between))
        read = partial(graph.links, name)
        added[name] = Side(read, links.independent, paths, axes, from_user=True)
    for kind in graph.kinds:
        added[f"{kind}-names"] = Side(partial(graph.names, kind), True, paths, (None,))
    if taken := added.keys() & {*own, "similarities"}:
        raise InputError(
            f"The dataset '{dataset.name}' has side data called '{min(taken)}' already. Give "
            "yours another name."
        )
    return own | added


def _features(file: FeatureFile, entities: Callable[[Data], Entities], data: Data) -> Array:
    return read_features(file, entities(data))


def _axis(kind: str) -> Axis | None:
    return next((axis for axis in AXES if axis == kind), None)


def _paths(file: FeatureFile | LinkFile) -> list[Path]:
    lists = file.names.values() if isinstance(file, LinkFile) else filter(None, [file.names])
    return [file.path, *(NameFile.of(each).path for each in lists)]
