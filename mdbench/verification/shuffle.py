"""The shuffle test: does a method know things about the real dataset that it was not handed?

The method is fitted on the real data, and again on a world in which all that it is handed has had
its rows and columns shuffled while the names stay put. An honest output is shuffled along with its
input. What is left after subtracting that is rounding, or the noise of a random start, and cannot
know where the real pairs lie. A private copy, whether looked up by position or by name, is not
shuffled, and so leaves a remainder that resembles the real data.

So does honest use of spelling, since let-7a and let-7b have like diseases. Two more fits tell that
apart. If the names move with the data, only a copy that is read by position leaves a trace. If a
letter is added to each name, spelling still works, while the trace of a look-up by name vanishes.

A look-up may still be honest, as one of sentence embeddings is. Such knowledge tells which
entities are alike, but never which pairs are real. `likeness_follows_pairs` then decides.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.parts import AXES, Axis
from mdbench.core.training import Training
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench.verification.altered_views import renamed, reordered, unreported, with_only
from mdbench.verification.trial import Output, same

LIMIT = 6
_DRAWS = 60
_NEIGHBOURHOOD = 16
_MOST_ERROR_GROWTH = 4
_PAIRS = "the pairs"
_NOUN = {"mirna": "miRNAs", "disease": "diseases"}


class Trace(NamedTuple):
    z: float
    """Standard deviations by which the resemblance exceeds that to relabelled data."""
    of: str
    reads_spelling: bool = False
    by_position: bool = False

    @property
    def is_of_pairs(self) -> bool:
        return self.of == _PAIRS


def resemblance(
    fit: Callable[[Training], Output],
    layout: Sequence[tuple[Axis, Axis]],
    whole: Training,
    seed: int = 0,
    as_in_file: Mask | None = None,
) -> Trace | None:
    """The strongest trace of `whole` in the remainder, or None if there is no remainder.

    `as_in_file` has the pairs in the dataset's own order, which a copy may have kept.
    """
    truths = [whole.known] if as_in_file is None else [whole.known, as_in_file]
    rng = np.random.default_rng(seed)
    train = unreported(whole, rng.permutation(whole.pairs)[::5])
    # Side data is matched to an axis by length, so axes of one length must share their order.
    by_size = {size: rng.permutation(size) for size in whole.shape}
    orders = {axis: by_size[size] for axis, size in zip(AXES, whole.shape, strict=True)}
    expected = [
        each[np.ix_(orders[rows], orders[columns])]
        for each, (rows, columns) in zip(fit(train), layout, strict=True)
    ]

    def traces(one: Output, other: Output) -> list[Trace]:
        return [
            trace
            for left, right, axes in zip(one, other, layout, strict=True)
            for truth in truths
            for trace in _traces(_remainder(left, right), axes, truth, rng)
        ]

    moved = reordered(train, by_size)
    shuffled = renamed(moved, train.mirnas, train.diseases)
    found = fit(shuffled)
    if same(expected, found):
        return None
    suspicion = _strongest(traces(expected, found))
    if suspicion.z < LIMIT:
        if list(layout) != [AXES]:
            return suspicion
        real = whole.known[np.ix_(orders["mirna"], orders["disease"])]
        return max(
            suspicion, _loss_from_shuffling(expected[0], found[0], real & ~shuffled.known, ~real)
        )
    misspelt = ([f"{name}q" for name in train.names(axis)] for axis in AXES)
    try:
        by_position = _strongest(traces(expected, fit(moved)))
        if by_position.z >= LIMIT:
            return by_position._replace(by_position=True)
        unrecognised = fit(renamed(shuffled, *misspelt))
    except Exception:  # It cannot do without the real names, so it looks them up.
        return suspicion
    if _strongest(traces(expected, unrecognised)).z < suspicion.z / 2:
        return suspicion
    # Similar names may honestly tell a model which entities are alike. They cannot tell it which
    # pairs are real, so only that is looked for.
    by_name = [each for each in traces(unrecognised, found) if each.of == _PAIRS]
    return max([by_position, *by_name])._replace(reads_spelling=True)


def likeness_follows_pairs(
    fit: Callable[[Training], Output], layout: Sequence[tuple[Axis, Axis]], whole: Training
) -> str | None:
    """Why what the method knows of the entities' likeness must come from the pairs, or None.

    A similarity tells what it knows outright. A model is given one made-up pair for each entity,
    and its scores then show how far it carries each pair over to the other entities.
    """
    if list(layout) != [AXES]:
        without_pairs = fit(whole.without(whole.pairs))
        found = zip(without_pairs, (whole.profiles(axis) for axis, _ in layout), strict=True)
    else:
        rng = np.random.default_rng(0)
        rows, columns = (rng.permutation(size)[: min(whole.shape)] for size in whole.shape)
        scores = fit(with_only(whole, np.column_stack([rows, columns])))[0][np.ix_(rows, columns)]
        found = zip([scores, scores], (whole.known[rows], whole.known.T[columns]), strict=True)
    return next(filter(None, starmap(follows_pairs, found)), None)


def _strongest(traces: list[Trace]) -> Trace:
    """The trace to report. That of the pairs comes first, since it would explain the others."""
    return max(traces, key=lambda each: (each.of == _PAIRS and each.z >= LIMIT, each.z))


def _loss_from_shuffling(expected: Floats, found: Floats, held_out: Mask, unknown: Mask) -> Trace:
    """How much worse a method does on shuffled pairs than on the real ones.

    This catches one that uses a copy of the dataset only while its view looks like that dataset.
    """

    def share_above(scores: Floats) -> Floats:
        rivals, held = np.sort(scores[unknown]), scores[held_out]
        below = np.searchsorted(rivals, held, "left") + np.searchsorted(rivals, held, "right")
        return np.asarray(1 - below / (2 * len(rivals)))

    before, after = share_above(expected), share_above(found)
    # An unstable fit can lose a little by chance, but not several times its whole error.
    if after.mean() <= _MOST_ERROR_GROWTH * before.mean():
        return Trace(0.0, _PAIRS)
    loss = after - before
    return Trace(float(loss.mean() * np.sqrt(len(loss)) / max(float(loss.std()), 1e-9)), _PAIRS)


def _remainder(expected: Floats, found: Floats) -> Floats:
    """What least squares on `expected` leaves of `found`, scaled to at most 1."""
    if same([expected], [found]):
        return np.zeros(found.shape)
    expected, found = _centred(expected.astype(np.float64)), _centred(found.astype(np.float64))
    remainder = found - expected * np.vdot(expected, found) / (np.vdot(expected, expected) or 1)
    return np.asarray(remainder / (np.abs(remainder).max() or 1))


def _traces(
    remainder: Floats, axes: tuple[Axis, Axis], known: Mask, rng: np.random.Generator
) -> Iterator[Trace]:
    truth = known.astype(np.float64)
    profiles = {"mirna": truth, "disease": truth.T}
    if axes == AXES:
        yield Trace(abs(_z(remainder, truth, rng, square=False)), _PAIRS)
        likeness = {"mirna": _cosines(remainder), "disease": _cosines(remainder.T)}
    else:
        likeness = {axes[0]: remainder}
    for axis, alike in likeness.items():
        overlap = _cosines(profiles[axis])
        yield Trace(_z(alike, overlap, rng, square=True), f"the likeness between the {_NOUN[axis]}")


def _centred(matrix: Floats) -> Floats:
    matrix = matrix - matrix.mean(axis=0)
    return np.asarray(matrix - matrix.mean(axis=1, keepdims=True))


def _cosines(rows: Floats) -> Floats:
    rows = _centred(rows)
    rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    return np.asarray(rows @ rows.T)


def _z(found: Floats, truth: Floats, rng: np.random.Generator, square: bool) -> float:
    """A Mantel test: the product of two matrices, against that with one of them relabelled."""
    if square:
        found = found - np.diag(np.diag(found))
    found, truth = found.astype(np.float32), _centred(truth).astype(np.float32)
    null = []
    for _ in range(_DRAWS):
        rows = _local_order(len(truth), rng)
        columns = rows if square else _local_order(truth.shape[1], rng)
        null.append(np.vdot(found, truth[rows][:, columns]))
    return float((np.vdot(found, truth) - np.mean(null)) / (np.std(null) or np.inf))


def _local_order(size: int, rng: np.random.Generator) -> Ints:
    """A shuffle within runs of neighbours.

    Datasets tend to list well-studied entities first, and honest code breaks ties by position.
    Keeping each entity near its place keeps that likeness in the null distribution.
    """
    return np.argsort(np.arange(size) // _NEIGHBOURHOOD + rng.random(size))
