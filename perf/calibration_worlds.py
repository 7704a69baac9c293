"""Simulated datasets, and models that are equally good on them in expectation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from mdbench import Data, Floats, HeldOut, Ints, Mask, OwnSplit

Shape = tuple[int, int]
Evidence = dict[str, Ints]
Scorer = Callable[[], Floats]
# The kinds of error that a model keeps from split to split. Under "fit", each fit adds its own.
# Under "seed" it does so too, and its skill varies three times as much. Under "period" it is
# deterministic, but each cut in time happens to suit it more or less.
ERRORS = ("cell", "disease", "miRNA", "low-rank")
SEEDED_ERRORS = ("fit", "seed")
_SKILL = 1.5
_LARGEST_PAPER = 100


@dataclass(frozen=True)
class World:
    """A way to draw a dataset."""

    mirnas: int = 60
    diseases: int = 30
    density: float = 0.12
    skew: float = 0.8
    """The SD of the logarithm of the expected degrees."""

    def draw(self, rng: np.random.Generator) -> tuple[Data, Floats]:
        """A dataset, and the part of each pair's log-odds that any model knows."""
        shape = self.mirnas, self.diseases
        rows, columns = (self.skew * rng.normal(size=size) for size in shape)
        propensity = rows[:, None] + columns + 0.5 * _low_rank(shape, rng)
        pairs, evidence = self.reported(propensity, rng)
        return Data(*_names(shape), pairs, evidence=evidence), 0.4 * propensity

    def reported(self, propensity: Floats, rng: np.random.Generator) -> tuple[Ints, Evidence]:
        odds = np.exp(propensity)
        known = rng.random(odds.shape) < 1 - np.exp(-self.density * odds / odds.mean())
        # As in a database, every disease has a pair.
        empty = np.flatnonzero(~known.any(axis=0))
        known[rng.integers(self.mirnas, size=len(empty)), empty] = True
        pairs = np.argwhere(known)
        return pairs, {"pair": np.arange(len(pairs)), "pmid": rng.integers(1, 101, len(pairs))}

    def ease(self, data: Data) -> Floats:
        """By how much every model's skill is multiplied at each pair. 0 at unknown ones."""
        return data.known.astype(float)

    def models(
        self, error: str, leads: Sequence[float], rng: np.random.Generator
    ) -> tuple[Data, Iterator[Scorer]]:
        """A dataset, and for each of `leads` a model with so much more skill."""
        data, shared = self.draw(rng)
        return data, (_draw_model(data, shared, self.ease(data), error, rng, x) for x in leads)


@dataclass(frozen=True)
class LogisticWorld(World):
    """The log odds of a pair are a normal draw each for its row, column and cell, less 3.9.

    A model knows the first two and 0.3 of the third, or 0.65 if it has a lead of 1. Its errors have
    an SD of 0.7. About 5% of the pairs are known, and AP is as low as it is on real data.
    """

    mirnas: int = 200
    diseases: int = 100

    def models(
        self, error: str, leads: Sequence[float], rng: np.random.Generator
    ) -> tuple[Data, Iterator[Scorer]]:
        shape = self.mirnas, self.diseases
        shared = rng.normal(size=(self.mirnas, 1)) + rng.normal(size=self.diseases)
        hidden = rng.normal(size=shape)
        pairs = np.argwhere(rng.random(shape) < expit(shared + hidden - 3.9))
        every = [
            shared + (0.3 + 0.35 * lead) * hidden + 0.7 * _offsets(shape, error, rng)
            for lead in leads
        ]
        return Data(*_names(shape), pairs), (scores.copy for scores in every)


@dataclass(frozen=True)
class PaperWorld(World):
    """Pairs come in papers of very uneven size, and later findings are harder to foresee."""

    mirnas: int = 150
    diseases: int = 40
    papers: int = 200
    """They decide the density."""

    def reported(self, propensity: Floats, rng: np.random.Generator) -> tuple[Ints, Evidence]:
        odds = np.exp(propensity).ravel()
        topics = rng.choice(odds.size, self.papers, p=odds / odds.sum())
        reports = []
        for pmid, topic in enumerate(topics, 1):
            mirna, disease = divmod(topic, self.diseases)
            height, width = _paper_shape(rng)
            rows = _likeliest(propensity[:, disease], height, rng) if height > 1 else [mirna]
            columns = _likeliest(propensity[mirna], width, rng) if width > 1 else [disease]
            reports += [(pmid, row * self.diseases + column) for row in rows for column in columns]
        pmids, cells = np.transpose(reports)
        cells, pair = np.unique(cells, return_inverse=True)
        return np.column_stack(np.divmod(cells, self.diseases)), {"pair": pair, "pmid": pmids}

    def ease(self, data: Data) -> Floats:
        return np.asarray(data.known * (1.6 - _first_papers(data) / self.papers))


@dataclass(frozen=True)
class OfficialWorld(PaperWorld):
    """The last third of the papers is the test. Each negative replaces one end of a test pair."""

    def draw(self, rng: np.random.Generator) -> tuple[Data, Floats]:
        data, shared = super().draw(rng)
        test = np.argwhere(_first_papers(data) > self.papers * 2 // 3)
        taken: Mask = data.known.copy()
        for pair in test:
            negative = pair.copy()
            while taken[*negative]:
                negative, end = pair.copy(), rng.integers(2)
                negative[end] = rng.integers(data.shape[end])
            taken[*negative] = True
        own_split = OwnSplit(HeldOut(test, np.argwhere(taken & ~data.known)))
        return replace(data, own_split=own_split), shared


def _names(shape: Shape) -> tuple[tuple[str, ...], tuple[str, ...]]:
    mirnas, diseases = shape
    return tuple(f"m{n}" for n in range(mirnas)), tuple(f"d{n}" for n in range(diseases))


def _paper_shape(rng: np.random.Generator) -> Shape:
    """Most papers report one pair or two. One in a hundred is a screen of 60 miRNAs or more."""
    size, kind = min(int(1 + rng.pareto(1.0)), _LARGEST_PAPER), rng.random()
    if kind < 0.7:
        return size, 1
    if kind < 0.9:
        return 1, min(size, 15)
    return min(size, 10), int(rng.integers(2, 6))


def _likeliest(log_odds: Floats, count: int, rng: np.random.Generator) -> list[int]:
    """A sample without replacement."""
    return list(np.argsort(log_odds + rng.gumbel(size=len(log_odds)))[-count:])


def _first_papers(data: Data) -> Ints:
    """For each pair, the PMID of its first report. 0 at unknown pairs."""
    first = np.zeros(data.shape, dtype=np.int64)
    pmid, mirna, disease = data.reports.T
    first[mirna, disease] = pmid.max()
    np.minimum.at(first, (mirna, disease), pmid)
    return first


def _draw_model(
    data: Data, shared: Floats, ease: Floats, error: str, rng: np.random.Generator, lead: float
) -> Scorer:
    """A model with errors of its own, and `lead` more skill. Each call of the result is a fit."""
    shape = data.shape
    offset, skill = _offsets(shape, error, rng), np.full(shape, _SKILL + lead)
    if error in ("disease", "miRNA"):
        skill += 0.5 * _by_entity(shape, error, rng)
    elif error == "paper":
        skill += rng.normal(size=data.pmids[-1] + 1)[_first_papers(data)]
    scores = shared + skill * ease + offset

    def fit() -> Floats:
        if error == "fit":
            return scores + 0.2 * rng.normal() * data.known + 0.5 * rng.normal(size=shape)
        if error == "seed":
            return scores + 0.6 * rng.normal() * data.known + 0.5 * rng.normal(size=shape)
        if error == "period":
            return scores + 0.4 * rng.normal() * data.known
        return scores

    return fit


def _offsets(shape: Shape, error: str, rng: np.random.Generator) -> Floats:
    """What a model adds to the score of each pair, known or not."""
    by_cell = rng.normal(size=shape)
    if error in ("disease", "miRNA"):
        return 0.7 * by_cell + 0.7 * _by_entity(shape, error, rng)
    if error == "miRNA alone":
        return 0.2 * by_cell + 1.5 * _by_entity(shape, "miRNA", rng)
    if error == "low-rank":
        return 0.3 * by_cell + _low_rank(shape, rng)
    return 0.7 * by_cell if error == "paper" else by_cell


def _by_entity(shape: Shape, side: str, rng: np.random.Generator) -> Floats:
    return rng.normal(size=(1, shape[1]) if side == "disease" else (shape[0], 1))


def _low_rank(shape: Shape, rng: np.random.Generator, rank: int = 2) -> Floats:
    left, right = (rng.normal(size=(size, rank)) for size in shape)
    return np.asarray(np.einsum("ir,jr->ij", left, right) / np.sqrt(rank))
