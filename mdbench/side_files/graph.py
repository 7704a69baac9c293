"""A dataset's links as sparse matrices, with one index for each kind of node."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mdbench.core.additions import LinkFile
from mdbench.core.arrays import Array
from mdbench.core.dataset import Data
from mdbench.core.parts import AXES
from mdbench.errors import InputError
from mdbench.names.spelling import name_key
from mdbench.side_files.entities import Entities
from mdbench.side_files.link_tables import Links, read_links


class Graph:
    """Each file is read once, when the first of its matrices or names is asked for."""

    def __init__(self, files: Mapping[str, LinkFile], entities: Callable[[Data], Entities]) -> None:
        self._files, self._entities = files, entities
        self._read: dict[str, Links] = {}
        self.kinds = sorted({kind for file in files.values() for kind in file.between} - {*AXES})
        """Those other than miRNAs and diseases."""

    def names(self, kind: str, data: Data) -> Array:
        """Sorted, so that no model can learn from the order of a file."""
        by_file = {
            name: {name_key(node): node for node in self._links(name, data).names_of(kind, file)}
            for name, file in self._files.items()
            if kind in file.between
        }
        nodes: dict[str, str] = {}
        for name, own in by_file.items():
            others = [each for other, each in by_file.items() if other != name]
            if others and all(own.keys().isdisjoint(each) for each in others):
                raise InputError(
                    f"{self._files[name].path}: it has no {kind} in common with the other links. "
                    f"Its look like '{min(own.values())}'. Name them alike, or use another kind."
                )
            nodes = own | nodes
        in_order = sorted(nodes, key=lambda key: (len(key) if key.isdecimal() else 0, key))
        return np.array([nodes[key] for key in in_order])

    def links(self, name: str, data: Data) -> Any:
        """A link that is listed twice, or under two names, has the mean of its weights."""
        from scipy.sparse import csr_array

        file, found = self._files[name], self._links(name, data)
        left, right = (
            self._placement(kind, nodes, file, data)
            for kind, nodes in zip(file.between, found.names, strict=True)
        )
        total, count = (
            left @ csr_array((values, found.ends), (left.shape[1], right.shape[1])) @ right.T
            for values in (found.weights, np.ones(len(found.weights)))
        )
        if file.between[0] == file.between[1]:
            total, count = total + total.T, count + count.T
        if not count.nnz:
            raise InputError(f"{file.path}: none of its links is of the dataset's names.")
        links = csr_array(total.multiply(count.power(-1)))
        links.sum_duplicates()
        return links

    def _links(self, name: str, data: Data) -> Links:
        if name not in self._read:
            self._read[name] = read_links(self._files[name], self._entities(data))
        return self._read[name]

    def _placement(self, kind: str, nodes: Sequence[str], file: LinkFile, data: Data) -> Any:
        """A 0/1 matrix, with a row for each place in the index and a column for each of `nodes`."""
        from scipy.sparse import csr_array

        entities = self._entities(data)
        for axis in AXES:
            if kind == axis:
                matches = entities.every_match(nodes, axis)
                rows = np.repeat(np.arange(len(matches)), list(map(len, matches)))
                columns = np.array([node for own in matches for node in own], dtype=int)
                return csr_array((np.ones(len(rows)), (rows, columns)), (len(matches), len(nodes)))
            is_other_side = axis not in file.between and set(file.between) & set(AXES)
            # Numbers are alike in any list, and so show nothing.
            words = [node for node in nodes if not node.isdecimal()] if is_other_side else []
            if 2 * entities.count(words, axis) > min(len(data.names(axis)), len(nodes)):
                raise InputError(
                    f"{file.path}: its '{kind}' nodes are the dataset's other side, so these links "
                    "are associations, and could hold the answers. Leave them out."
                )
        index = {
            name_key(node): place for place, node in enumerate(self.names(kind, data).tolist())
        }
        cells = [index[name_key(node)] for node in nodes], np.arange(len(nodes))
        return csr_array((np.ones(len(nodes)), cells), (len(index), len(nodes)))
