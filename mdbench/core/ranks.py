"""Where each held-out pair stood among the candidates: all that any ranking metric needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.calls import USUAL, Calls, ThresholdRule, best_f1
from mdbench.errors import Skip

ListKind = Literal["overall", "mirna", "disease", "matched"]
_PER_PAIR = ("mirna", "disease", "score", "mirna_degree", "disease_degree")
_COUNTS = ("overall", "in_disease", "in_mirna", "warm", "matched")
_NO_PROBABILITIES = (
    "a stated threshold needs a model that declares `probabilities`. Under `threshold: auto`, any "
    "other gets a threshold from validation pairs"
)


class Counts(NamedTuple):
    """For each held-out pair, the candidates of one list: above it, tied with it, and in all."""

    above: Ints
    tied: Ints
    total: Ints

    def share_below(self) -> Floats:
        """Each pair's own AUC: ties get half credit. NaN where there is no candidate."""
        with np.errstate(invalid="ignore"):
            return 1 - (self.above + self.tied / 2) / self.total


@dataclass(frozen=True, eq=False)
class Standings:
    """Held-out pairs in ranked lists: list by list, and best first within each."""

    kind: ListKind
    """Whether there is one list, or one for each disease, miRNA, or disease and degree."""
    mirna: Ints
    disease: Ints
    list_number: Ints
    candidates: Counts
    held_out: Counts
    """The held-out pairs of the same list. A pair counts as tied with itself."""
    weight: Floats
    """Each pair's weight in the figure of the split."""

    def mean(self, credit: Floats) -> float:
        return float((credit * self.weight).sum() / self.weight.sum())

    def list_sums(self, values: Floats) -> Floats:
        """For each pair, the sum of `values` over its list."""
        return np.asarray(np.bincount(self.list_number, values)[self.list_number], dtype=float)

    def precision(self, weight: float = 1.0) -> Floats:
        """The precision at each pair's score, if a held-out pair counts `weight` times."""
        found = weight * (self.held_out.above + self.held_out.tied)
        return np.asarray(found / (found + self.candidates.above + self.candidates.tied))

    def precision_slope(self, weight: float = 1.0) -> Floats:
        """The derivative of `precision` by the logarithm of the count of candidates ahead."""
        precision = self.precision(weight)
        return precision * (precision - 1)

    def block(self) -> tuple[Ints, Ints]:
        """How many pairs of either kind stand above each pair's tie, and how many in it."""
        return (
            self.candidates.above + self.held_out.above,
            self.candidates.tied + self.held_out.tied,
        )

    def chance_in_top(self, k: int | Ints) -> Floats:
        """The chance that each pair is among the first `k`, if ties are broken at random."""
        above, tied = self.block()
        return np.asarray((k - above) / tied).clip(0, 1)


@dataclass(frozen=True, eq=False)
class Ranks:
    """One entry per held-out pair."""

    mirna: Ints
    disease: Ints
    score: Floats
    mirna_degree: Ints
    """Training pairs of the pair's miRNA."""
    disease_degree: Ints
    overall: Counts
    in_disease: Counts
    in_mirna: Counts
    warm: Counts
    """As `overall`, among candidates whose miRNA and disease both have a training pair."""
    matched: Counts
    """As `in_disease`, among candidates whose miRNA has as many training pairs as the pair's."""
    shape: tuple[int, int]
    """The numbers of miRNAs and diseases in the dataset."""
    known_pairs: int
    """Known pairs in the whole dataset."""
    training_density: float
    negative_ratio: float = 0.0
    pooled: bool = False
    """True if the pairs were scored by different fits, so that only their ranks compare."""
    local: bool = False
    pair_level: bool = True
    candidate_sums: Mapping[str, Floats] = field(default_factory=dict)
    """Which miRNAs and diseases the candidates ahead belong to. Intervals need it."""
    calls: Mapping[str, Calls | str] = field(default_factory=dict)
    """By threshold rule: the calls, or why there are none. Read them with `calls_at`."""

    @classmethod
    def concatenate(cls, blocks: Sequence[Ranks]) -> Ranks:
        """Pairs that different fits scored, as one pooled set."""
        joined: dict[str, Any] = {
            name: np.concatenate([getattr(block, name) for block in blocks], axis=-1)
            for name in (*_PER_PAIR, *_COUNTS)
        }
        joined.update({name: Counts(*joined[name]) for name in _COUNTS})
        sums: dict[str, Floats] = {}
        for block in blocks:
            for name, rows in block.candidate_sums.items():
                sums[name] = sums.get(name, 0) + rows
        return replace(blocks[0], **joined, candidate_sums=sums, pooled=True)

    def take(self, which: Ints | Mask) -> Ranks:
        """Some of the held-out pairs, against the same candidates."""
        taken = {name: getattr(self, name)[which] for name in _PER_PAIR}
        for name in _COUNTS:
            taken[name] = Counts(*(count[which] for count in getattr(self, name)))
        return replace(self, **taken)

    def without_cold(self) -> Ranks:
        """The pairs and overall candidates whose miRNA and disease both have a training pair."""
        if self.local:
            raise Skip("cold pairs cannot be left out of a ranking within diseases")
        return replace(self, overall=self.warm).take(
            (self.mirna_degree > 0) & (self.disease_degree > 0)
        )

    def calls_at(self, rule: ThresholdRule) -> Calls:
        """The confusion matrix under a metric's `threshold_rule`. Raises `Skip` if it has none."""
        if self.pooled or self.local:
            raise Skip("a threshold needs one fit and one list, which leave-one-out does not have")
        if rule == "test":
            thresholds, found, wrong = self.at_each_score()
            best = best_f1(found, wrong)
            tp, fp, negatives = int(found[best]), int(wrong[best]), int(self.overall.total[0])
            return Calls(float(thresholds[best]), tp, fp, len(self.score) - tp, negatives - fp)
        if rule == "auto":  # Only a model that gives probabilities has calls at the usual one.
            rule = USUAL if str(USUAL) in self.calls else "validation"
        calls = self.calls.get(str(rule), _NO_PROBABILITIES)
        if isinstance(calls, str):
            raise Skip(calls)
        return calls

    def at_each_score(self) -> tuple[Floats, Ints, Ints]:
        """The held-out scores, falling, with the held-out pairs and candidates that reach each."""
        negated, first, sizes = np.unique(-self.score, return_index=True, return_counts=True)
        return -negated, np.cumsum(sizes), (self.overall.above + self.overall.tied)[first]

    def standings(
        self, per: Literal["split", "disease", "mirna", "matched"] = "split"
    ) -> Standings:
        """The pairs in one list, or in a list per disease or miRNA. Lists weigh the same.

        Under a local protocol, "split" also has a list per disease, but pairs weigh the same.
        So they do under "matched", which has a list per disease and degree of miRNA.
        A list without candidates is left out, and `Skip` is raised if none is left.
        """
        if per not in self._standings:
            self._standings[per] = self._stand(per)
        return self._standings[per]

    @cached_property
    def _standings(self) -> dict[str, Standings]:
        return {}

    @cached_property
    def _best_first(self) -> Ints:
        return np.argsort(-self.score, kind="stable")

    def _stand(self, per: str) -> Standings:
        kind: ListKind
        if per == "mirna":
            kind, owner, counts = "mirna", self.mirna, self.in_mirna
        elif per == "matched":
            kind, counts = "matched", self.matched
            owner = self.disease * (self.mirna_degree.max(initial=0) + 1) + self.mirna_degree
        elif per == "disease" or self.local:
            kind, owner, counts = "disease", self.disease, self.in_disease
        else:
            kind, owner, counts = "overall", np.zeros_like(self.disease), self.overall
        above, tied, total = (np.asarray(count, dtype=np.int64) for count in counts)
        if not total.any():
            raise Skip("no held-out pair is left with a candidate to be ranked against")
        # Scores of different fits do not compare, so pooled pairs are ordered by their ranks.
        place = (above + tied) * (total.max() + 1) + above if self.pooled else -self.score
        order = np.argsort(place, kind="stable") if self.pooled else self._best_first
        if kind != "overall":
            # Narrow integers sort several times faster.
            narrow = owner.astype(np.min_scalar_type(owner.max()))
            order = order[np.argsort(narrow[order], kind="stable")]
        order = order[total[order] > 0]
        candidates = Counts(above[order], tied[order], total[order])

        opens_list = _changes(owner[order])
        opens_tie = opens_list | _changes(place[order])
        if self.pooled:
            # Two pairs between the same two candidates follow each other, as they do in one fit.
            opens_tie |= candidates.tied == 0
        list_number, list_start, list_size = _runs(opens_list)
        _, tie_start, tie_size = _runs(opens_tie)
        return Standings(
            kind=kind,
            mirna=self.mirna[order],
            disease=self.disease[order],
            list_number=list_number,
            candidates=candidates,
            held_out=Counts(tie_start - list_start, tie_size, list_size),
            weight=np.ones(len(order)) if per in ("split", "matched") else 1 / list_size,
        )


def _changes(values: Floats | Ints) -> Mask:
    return np.concatenate(([True], values[1:] != values[:-1]))


def _runs(opens: Mask) -> tuple[Ints, Ints, Ints]:
    """For each item, the number of its run, where that starts, and its length."""
    number = np.cumsum(opens) - 1
    return number, np.flatnonzero(opens)[number], np.bincount(number)[number]
