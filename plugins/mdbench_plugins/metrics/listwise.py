"""What the built-in metrics share: each is a weighted mean of a credit per held-out pair."""

import math
from abc import abstractmethod
from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from mdbench import Counts, Floats, Influence, Metric, Ranks, Skip, Standings

Per = Literal["split", "disease", "mirna"]
_NOUNS = {"disease": "disease", "mirna": "miRNA"}


class Listwise(Metric):
    """A figure of a ranked list, averaged over the lists of a split."""

    per: Per = "split"
    """Rank in one list for the whole split, or average over a list per disease or per miRNA."""
    min_degree: int = Field(default=0, ge=0)
    """Count only held-out pairs whose disease (see `degree_of`) has this many training pairs."""
    max_degree: int | None = Field(default=None, ge=0)
    """Count only held-out pairs whose disease has at most this many training pairs."""
    degree_of: Literal["disease", "mirna"] = "disease"
    """The end of a pair to which `min_degree` and `max_degree` apply."""
    warm: bool = False
    """Leave out pairs and candidates whose miRNA or disease has no training pair."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.max_degree is not None and self.max_degree < self.min_degree:
            raise ValueError("max_degree is below min_degree, so no pair would count")
        if self.warm and self.per != "split":
            raise ValueError("warm needs `per: split`")
        return self

    @property
    def default_label(self) -> str:
        label = self.name
        if self.per != type(self).model_fields["per"].default:
            label = f"{self.per}-{label}"
        if self.warm:
            label = f"warm-{label}"
        label += self._cut_off
        if self._banded:
            upper = "+" if self.max_degree is None else f"-{self.max_degree}"
            label += f"/{self.degree_of}-degree-{self.min_degree}{upper}"
        return label

    @abstractmethod
    def figure_phrase(self) -> str:
        """The figure of one list, for the methods text."""

    def methods_phrase(self) -> str:
        phrase = self.figure_phrase()
        if self.per != "split":
            phrase += f" within each {_NOUNS[self.per]}"
        limits = [f"at least {self.min_degree}"] if self.min_degree else []
        limits += [] if self.max_degree is None else [f"at most {self.max_degree}"]
        if limits:
            phrase += f" for {_NOUNS[self.degree_of]}s with {' and '.join(limits)} training pairs"
        return f"{phrase} without cold pairs" if self.warm else phrase

    @property
    def _cut_off(self) -> str:
        return ""

    @property
    def _banded(self) -> bool:
        return self.min_degree > 0 or self.max_degree is not None

    @abstractmethod
    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        """A number for each pair of `lists`. Their mean over a list is that list's figure."""

    def measure(self, ranks: Ranks) -> float:
        lists = self._lists(ranks)
        return lists.mean(self.credit(lists, ranks))

    def influence(self, ranks: Ranks) -> Influence:
        lists = self._lists(ranks)
        credit, slope = self.credit(lists, ranks), self.slope(lists, ranks)
        return Influence(lists, credit, slope, self.lift(lists, ranks), self.bounds)

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, 1

    def slope(self, lists: Standings, ranks: Ranks) -> Floats:
        """From twice and half the candidates ahead: a small step would not cross a cut-off."""
        above, tied, total = lists.candidates
        behind = replace(lists, candidates=Counts(2 * above, 2 * tied, total))
        ahead = replace(lists, candidates=Counts(above // 2, tied // 2, total))
        return (self.credit(behind, ranks) - self.credit(ahead, ranks)) / math.log(4)

    def lift(self, lists: Standings, ranks: Ranks) -> Floats | float:
        return 0.0

    def _lists(self, ranks: Ranks) -> Standings:
        if self.warm:
            ranks = ranks.without_cold()
        if self._banded:
            degree = ranks.disease_degree if self.degree_of == "disease" else ranks.mirna_degree
            inside = degree >= self.min_degree
            if self.max_degree is not None:
                inside &= degree <= self.max_degree
            ranks = ranks.take(inside)
        return ranks.standings(self.per)


def require_all_candidates(ranks: Ranks) -> None:
    if ranks.negative_ratio:
        raise Skip("it needs all candidates, and the negatives are a sample")


class TopOfList(Listwise):
    """A figure of the places that held-out pairs take, as against their shares of the list."""

    per: Per = "disease"
    """Average over a list per disease or per miRNA, or rank in one list for the whole split."""

    def _lists(self, ranks: Ranks) -> Standings:
        require_all_candidates(ranks)
        return super()._lists(ranks)


class TopK(TopOfList):
    """A figure of the first `k` places of a list."""

    k: int = Field(default=10, ge=1, le=100_000_000)
    """How many places count."""

    @property
    def _cut_off(self) -> str:
        return f"@{self.k}"
