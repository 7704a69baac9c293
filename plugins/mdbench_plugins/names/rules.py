"""The rules as the host reaches them: which names are the same, and which one a user means."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdbench import Axis, Data, Ints, NameRules
from mdbench_plugins.names.disease import disease_key, given_names, word_key
from mdbench_plugins.names.mirna import match_mirnas, mirna_keys, mirna_spelling
from mdbench_plugins.names.rename import folded


class Rules(NameRules):
    def grouped(self, data: Data) -> Data:
        headings = given_names(data, "mesh")
        disease_keys = [
            [disease_key(name), disease_key(heading or name)]
            for name, heading in zip(data.diseases, headings, strict=True)
        ]
        return replace(
            data,
            mirna_groups=joined(data.mirna_groups, [[key] for key in mirna_keys(data.mirnas)]),
            disease_groups=joined(data.disease_groups, disease_keys),
        )

    def matches(self, typed: str, names: Sequence[str], axis: Axis) -> list[int]:
        keys = (folded, mirna_spelling) if axis == "mirna" else (folded, word_key, disease_key)
        for key in keys:
            wanted = key(typed)
            if found := [index for index, name in enumerate(names) if key(name) == wanted]:
                return found
        return match_mirnas([typed], names)[0] if axis == "mirna" else []

    def files(self) -> Sequence[Path]:
        return [Path(__file__).parent]


def joined(groups: Ints, keys: Iterable[Iterable[Hashable]]) -> Ints:
    """`groups`, joined wherever two entities share a key."""
    holders = defaultdict(list)
    for entity, own in enumerate(keys):
        for key in set(own):
            holders[key].append(entity)
    groups = groups.copy()
    for entities in holders.values():
        if len(entities) > 1:
            groups[np.isin(groups, groups[entities])] = groups[entities[0]]
    return groups
