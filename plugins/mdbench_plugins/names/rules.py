"""The rules as the host reaches them: which names are the same, and which one a user means."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mdbench import Axis, Data, Ints, NameRules
from mdbench.tables import name_key
from mdbench_plugins.names.disease import disease_key, given_names, word_key
from mdbench_plugins.names.mirna import group_keys, match_mirnas, mirna_spelling


class Rules(NameRules):
    def key(self, name: str, axis: Axis) -> str:
        if axis == "disease":
            return disease_key(name)
        return mirna_spelling(name_key(name).replace(" ", "-"))

    def grouped(self, data: Data) -> Data:
        headings = zip(given_names(data, "mesh"), data.diseases, strict=True)
        data = regrouped(data, data.mirnas, data.diseases)
        return regrouped(data, data.mirnas, [heading or own for heading, own in headings])

    def matches(self, typed: str, names: Sequence[str], axis: Axis) -> list[int]:
        wanted, keys = self.key(typed, axis), [self.key(name, axis) for name in names]
        found = [index for index, key in enumerate(keys) if key == wanted]
        if not found and axis == "mirna":
            found = match_mirnas([wanted], keys)[0]
        for closer in (word_key, name_key):
            found = [index for index in found if closer(names[index]) == closer(typed)] or found
        return found


def regrouped(data: Data, mirnas: Sequence[str], diseases: Sequence[str]) -> Data:
    """`data`, with groups joined wherever these other names of its entities are the same."""
    rules = Rules()
    mirna_keys = group_keys(rules.key(name, "mirna") for name in mirnas)
    disease_keys = (rules.key(name, "disease") for name in diseases)
    return replace(
        data,
        mirna_groups=_joined(data.mirna_groups, mirna_keys),
        disease_groups=_joined(data.disease_groups, disease_keys),
    )


def _joined(groups: Ints, keys: Iterable[str]) -> Ints:
    holders = defaultdict(list)
    for entity, key in enumerate(keys):
        holders[key].append(entity)
    groups = groups.copy()
    for entities in holders.values():
        if len(entities) > 1:
            groups[np.isin(groups, groups[entities])] = groups[entities[0]]
    return groups
