"""The papers behind the training pairs and the side data, as far as a fit may know them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Array, Ints, Mask, read_only


def _none() -> Ints:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Papers:
    """Which papers lie on the training side of a split, by PMID."""

    training: Ints | None = None
    """The dataset's papers that are trained on, each with all its pairs. None if not whole ones."""
    outside: Ints = field(default_factory=_none)
    """Held-out papers that the dataset does not cite, such as those of another test set."""
    last: int = 0
    """Nothing after this is known. The default is the last training paper, or the dataset's."""
    made_up: Ints = field(default_factory=lambda: np.empty((0, 3), dtype=np.int64))
    """For the host: under `noise`, a paper for each false pair. A row has the PMID that the paper
    follows, the miRNA and the disease, and the rows are in time order."""


class Mentions(NamedTuple):
    """Side data that papers reported: for each row, a paper found this item for this entity."""

    entity: Ints
    item: Array
    paper: Ints
    entities: int

    def among(self, kept: Mask) -> Mentions:
        return Mentions(self.entity[kept], self.item[kept], self.paper[kept], self.entities)

    def listed(self) -> Array:
        """Each entity's distinct items, joined by ";", with no trace of the papers."""
        items: list[set[str]] = [set() for _ in range(self.entities)]
        for entity, item in zip(self.entity.tolist(), self.item.tolist(), strict=True):
            items[entity].add(item)
        return read_only(np.array([";".join(sorted(each)) for each in items]))


@dataclass(frozen=True, eq=False)
class Literature:
    """Papers have numbers in time order, which count nothing that was left out."""

    reports: Ints | None
    """Sorted (paper, miRNA, disease) rows. None where a test cuts through papers."""
    mentions: Mapping[str, Mentions]
    """By the name of the side data."""
    validation_end: int | None = None
    """The last paper before a dataset's own validation pairs."""

    def before(self, end: int) -> Literature:
        """As it stood when the paper `end` had just appeared."""
        reports = None if self.reports is None else self.reports[self.reports[:, 0] <= end]
        mentions = {name: each.among(each.paper <= end) for name, each in self.mentions.items()}
        return Literature(reports, mentions)

    def without(self, papers: Ints) -> Literature:
        """Without these, and without what then lies after the last that is left."""
        assert self.reports is not None
        reports = self.reports[~np.isin(self.reports[:, 0], papers)]
        mentions = {
            name: each.among(~np.isin(each.paper, papers)) for name, each in self.mentions.items()
        }
        return Literature(reports, mentions).before(int(reports[:, 0].max(initial=-1)))

    def side(self) -> dict[str, Array]:
        return {name: each.listed() for name, each in self.mentions.items()}


def visible_literature(
    reports: Ints, mentions: Mapping[str, Mentions], known: Mask, papers: Papers, earlier: int = 0
) -> Literature:
    """What a fit on `known` may see. The arguments have PMIDs, and the result has none.

    `earlier` is the last PMID before the dataset's own validation pairs, if it has any.
    """
    cited, trained_on = reports[:, 0], known[reports[:, 1], reports[:, 2]]
    in_training = np.isin(cited, _none() if papers.training is None else papers.training)
    # If the test holds out pairs and not whole papers, any paper may report a held-out pair.
    # Dropping only the papers that do would show which pairs those are.
    held_out = np.concatenate([cited[~(in_training & trained_on)], papers.outside])
    shown = reports[in_training & trained_on]
    last = papers.last or (shown if len(shown) else reports)[:, 0].max(initial=0)
    if not last and len(papers.outside):
        # The training pairs have no date, so only the time before the test's first paper is safe.
        last = papers.outside.min()
    kept = {
        name: each.among(~np.isin(each.paper, held_out) & (each.paper > 0) & (each.paper <= last))
        if last
        else each
        for name, each in mentions.items()
    }

    pmids = np.unique(np.concatenate([shown[:, 0], *(each.paper for each in kept.values())]))
    follows = papers.made_up[:, 0]

    def number(pmid: Ints | int) -> Ints:
        return np.asarray(np.searchsorted(pmids, pmid) + np.searchsorted(follows, pmid))

    shown[:, 0] = number(shown[:, 0])
    if len(follows):
        own = np.searchsorted(pmids, follows, "right") + np.arange(len(follows))
        shown = np.concatenate([shown, np.column_stack([own, papers.made_up[:, 1:]])])
        shown = shown[np.argsort(shown[:, 0], kind="stable")]
    numbered = {name: each._replace(paper=number(each.paper)) for name, each in kept.items()}
    end = int(number(earlier + 1)) - 1 if earlier else None
    return Literature(shown if len(shown) else None, numbered, end)
