"""Which pairs are trained on and which are hidden, under every name that they have."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from mdbench.core.analysis import Evidence, Support
from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.dataset import Data
from mdbench.core.parts import AXES, Axis, other_axis
from mdbench.core.twins import with_twins
from mdbench.errors import InputError
from mdbench.names.lookup import find_entity
from mdbench.names.rules import entity_key


class Labels:
    """A dataset less the pairs of some diseases and miRNAs.

    A pair is known, or hidden, under all the synonyms and loci of its two names. The model still
    trains on the matrix as the dataset gives it.
    """

    def __init__(
        self, data: Data, place: str, hide_mirnas: Sequence[str], hide_diseases: Sequence[str]
    ) -> None:
        self.place, self.data = place, data
        self._distinct: dict[Axis, Ints] = {}
        spellings = [entity_key(name, data.nouns.mirna) for name in data.mirnas]
        self.listed_as: dict[Axis, Ints] = {
            "mirna": _with_most_pairs(spellings, data.degrees("mirna")),
            "disease": _with_most_pairs(data.disease_groups.tolist(), data.degrees("disease")),
        }
        """Lists show a disease once, whatever its synonyms, and a miRNA once a locus and arm."""
        self.withheld: dict[Axis, list[int]] = {
            "mirna": self.find(hide_mirnas, "mirna"),
            "disease": self.find(hide_diseases, "disease"),
        }
        hide = self._hides("mirna")[data.pairs[:, 0]] | self._hides("disease")[data.pairs[:, 1]]
        if hide.all():
            raise InputError(f"That hides every pair of {place}. Hide fewer names.")
        self.training_pairs = data.pairs[~hide]
        self.known = mask_of(self.training_pairs, data.shape)
        self.training_reports: Ints = data.reports[self.known[tuple(data.reports[:, 1:].T)]]
        self.dated = mask_of(self.training_reports[:, 1:], data.shape)
        self.undated = len(self.training_pairs) - int(self.dated.sum())
        """How many training pairs have no PMID."""
        groups = data.mirna_groups, data.disease_groups
        self.trained = with_twins(self.known, *groups)
        hidden = mask_of(data.pairs[hide], data.shape)
        self.hidden = with_twins(hidden, self.listed_as["mirna"], self.listed_as["disease"])
        self.unlisted = with_twins(hidden, *groups) & ~self.hidden
        """A hidden pair at another locus is not new, nor is it a second pair to be found."""
        self.not_offered = {axis: np.zeros(len(data.names(axis)), dtype=bool) for axis in AXES}

    def find(self, typed: Sequence[str], axis: Axis) -> list[int]:
        """The entity for each name or, if that has no pair, a synonym of it that has some."""
        degrees = self.data.degrees(axis)
        fullest = _with_most_pairs(self.data.groups(axis).tolist(), degrees)
        found = (find_entity(name, self.data, axis, self.place) for name in typed)
        chosen = (fullest[i] if degrees[fullest[i]] and not degrees[i] else i for i in found)
        return list(dict.fromkeys(map(int, chosen)))

    def _hides(self, axis: Axis) -> Mask:
        """True at the withheld entities, and at their synonyms and loci."""
        groups = self.data.groups(axis)
        return np.isin(groups, groups[self.withheld[axis]])

    def hidden_names(self, axis: Axis) -> list[str]:
        names = (self.name(axis, index) for index in np.flatnonzero(self._hides(axis)).tolist())
        return list(dict.fromkeys(names))

    def name(self, axis: Axis, index: int) -> str:
        return self.data.names(axis)[index].strip()

    def distinct(self, axis: Axis) -> Ints:
        """Every entity that lists show, in the order of the names, which is how ties are broken."""
        if axis not in self._distinct:
            indices = np.unique(self.listed_as[axis]).tolist()
            self._distinct[axis] = np.array(sorted(indices, key=self.data.names(axis).__getitem__))
        return self._distinct[axis]

    def partners(self, axis: Axis, index: int) -> Ints:
        """A (miRNA, disease) row for each pair that one entity's list could show."""
        others = self.distinct(other_axis(axis))
        others = others[~self.not_offered[other_axis(axis)][others]]
        own = np.full_like(others, index)
        pairs = np.column_stack((others, own) if axis == "disease" else (own, others))
        listed: Ints = pairs[~self.unlisted[tuple(pairs.T)]]
        return listed

    def degree(self, axis: Axis, index: int, pairs: Mask | None = None) -> int:
        """How many partners an entity has among `pairs`, which are by default those trained on."""
        own = np.take(self.trained if pairs is None else pairs, index, AXES.index(axis))
        return int(own[self.distinct(other_axis(axis))].sum())

    def leave_out(self, evidence: Evidence) -> None:
        """List no pair that this source has, under any name."""
        pairs = np.array([*evidence.reports, *evidence.repeats], dtype=int).reshape(-1, 2)
        groups = map(self.data.groups, AXES)
        self.unlisted |= with_twins(mask_of(pairs, self.data.shape), *groups)

    def gather(self, evidence: Evidence) -> Evidence:
        """`evidence`, with what it says under one name of an entity said under each."""
        mirnas, diseases = (_listed_together(self.listed_as[axis]) for axis in AXES)
        reports: dict[tuple[int, int], list[int | Support]] = {}
        for (mirna, disease), supports in evidence.reports.items():
            for pair in product(mirnas[mirna], diseases[disease]):
                reports.setdefault(pair, []).extend(supports)
        repeats = {pair for m, d in evidence.repeats for pair in product(mirnas[m], diseases[d])}

        def covered(axis: Axis, mask: Mask) -> Mask:
            return np.isin(self.listed_as[axis], self.listed_as[axis][mask])

        return replace(
            evidence,
            reports=reports,
            repeats=repeats,
            mirnas=covered("mirna", evidence.mirnas),
            diseases=covered("disease", evidence.diseases),
        )


def _with_most_pairs(keys: Sequence[Hashable], degrees: Ints) -> Ints:
    """For each entity, the one with most pairs among those with its key."""
    chosen: dict[Hashable, int] = {}
    for index in np.argsort(-degrees, kind="stable").tolist():
        chosen.setdefault(keys[index], index)
    return np.array([chosen[key] for key in keys])


def _listed_together(listed_as: Ints) -> list[list[int]]:
    """For each entity, all that are listed as it is."""
    members: dict[int, list[int]] = {}
    for index, shown in enumerate(listed_as.tolist()):
        members.setdefault(shown, []).append(index)
    return [members[shown] for shown in listed_as.tolist()]
