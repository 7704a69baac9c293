"""Which names are the same, and which one a user means.

The rules go by a side's noun. "miRNA" and "disease" have rules of their own, and the names of
anything else are the same only if they are spelt alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Ints
from mdbench.core.dataset import Data
from mdbench.core.nouns import DISEASE, MIRNA
from mdbench.names.disease import disease_key, given_names, search_words, word_key
from mdbench.names.mirna import (
    group_keys,
    is_human_mirna,
    match_mirnas,
    mirna_spelling,
    parse_mirna,
)
from mdbench.names.spelling import name_key


def entity_key(name: str, noun: str) -> str:
    """What a name shares with its spellings and synonyms, but not with another locus or arm."""
    if noun == DISEASE:
        return disease_key(name)
    return mirna_spelling(name_key(name).replace(" ", "-")) if noun == MIRNA else name_key(name)


def agreeing(names: Sequence[str], among: Sequence[str], noun: str) -> list[list[int]]:
    """For each of `names`, all of `among` that can be the same: a miRNA's arms and loci too."""
    wanted, keys = ([entity_key(name, noun) for name in each] for each in (names, among))
    if noun == MIRNA:
        return match_mirnas(wanted, keys)
    holders = _holders(keys)
    return [holders.get(key, []) for key in wanted]


def closest(names: Sequence[str], among: Sequence[str], noun: str) -> list[list[int]]:
    """As `agreeing`, but only those that are spelt most like the name."""
    matches = []
    for name, found in zip(names, agreeing(names, among, noun), strict=True):
        for key in (lambda each: entity_key(each, noun), word_key, name_key):
            if len(found) > 1:
                found = [index for index in found if key(among[index]) == key(name)] or found
        matches.append(found)
    return matches


def lost_arm(typed: str, name: str, noun: str) -> bool:
    """Whether `typed` names one arm of a miRNA, and `name`, which it was taken for, has none."""
    return noun == MIRNA and bool(parse_mirna(typed).arm) and not parse_mirna(name).arm


def as_in_papers(name: str, noun: str) -> str:
    """For a search of the literature, where hsa-mir-21 is miR-21."""
    is_mirna = noun == MIRNA and is_human_mirna(name)
    return mirna_spelling(name).removeprefix("hsa-").replace("mir", "miR") if is_mirna else name


def other_words(name: str, noun: str) -> str:
    """The words beside its own by which `agreeing` would find a name, for a search in a browser."""
    if noun == DISEASE:
        return search_words(name)
    if noun != MIRNA or not is_human_mirna(name):
        return ""
    stem, locus, arm = parse_mirna(name)
    number = stem.rpartition("-")[2]
    loci = [] if locus else [f"{number}-{each}" for each in range(1, 5)]
    return " ".join(["hsa mirna microrna", number, *loci, *([] if arm else ["3p", "5p"])])


def grouped(data: Data) -> Data:
    """`data`, with its groups joined wherever the rules call two names the same."""
    headings = zip(given_names(data, "mesh"), data.diseases, strict=True)
    data = regrouped(data, data.mirnas, data.diseases)
    return regrouped(data, data.mirnas, [heading or own for heading, own in headings])


def regrouped(data: Data, mirnas: Sequence[str], diseases: Sequence[str]) -> Data:
    """`data`, with groups joined wherever these other names of its entities are the same."""
    return replace(
        data,
        mirna_groups=_joined(data.mirna_groups, group_names(mirnas, data.nouns.mirna)),
        disease_groups=_joined(data.disease_groups, group_names(diseases, data.nouns.disease)),
    )


def group_names(names: Iterable[str], noun: str) -> list[str]:
    """For each name, what it shares with all the other names of its entity."""
    keys = [entity_key(name, noun) for name in names]
    return group_keys(keys) if noun == MIRNA else keys


def _holders(keys: Iterable[str]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for index, key in enumerate(keys):
        holders[key].append(index)
    return holders


def _joined(groups: Ints, keys: Iterable[str]) -> Ints:
    groups = groups.copy()
    for entities in _holders(keys).values():
        if len(entities) > 1:
            groups[np.isin(groups, groups[entities])] = groups[entities[0]]
    return groups
