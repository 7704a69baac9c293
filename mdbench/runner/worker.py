"""One fit, from its split to its records. This runs in a sandbox."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask, mask_of, read_only
from mdbench.core.component import entry_of
from mdbench.core.dataset import Data, axes_by_shape
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model, Way
from mdbench.core.order import Order
from mdbench.core.parts import AXES, Axis
from mdbench.core.ranking import rank_pairs
from mdbench.core.ranks import Ranks
from mdbench.core.training import Similarities, Training
from mdbench.host.calling import fit_model, require_finite, start_model
from mdbench.host.thresholds import Thresholder
from mdbench.runner.packed_splits import PackedSplit
from mdbench.runner.record import Record, thinned
from mdbench.runner.task import Setup, Task
from mdbench.runner.views import Views, seed_for
from mdbench.suite.tuning import settled

Result = tuple[list[Record], Fitted | None]
"""A record for each task that has a test, and the whole fit if it is to be kept."""


class Worker:
    """Fits models on one dataset. Those that follow each other on a split share similarities."""

    def __init__(self, views: Views, debug: bool = False) -> None:
        self._views, self._debug = views, debug
        self._latest: tuple[object, ...] = ()
        self._similarities: dict[Axis, Similarities] = {}
        self._block = BlockSimilarities()

    def fit(self, tasks: Sequence[Task], cores: int = 1) -> Result:
        """`tasks` show the model the same view, and differ only in what is ranked."""
        setup, splits, elapsed = tasks[0].setup, [task.split for task in tasks], _stopwatch()
        if self._latest != (splits[0].view_digest, setup.recipe_key, setup.seed):
            self._latest = (splits[0].view_digest, setup.recipe_key, setup.seed)
            self._similarities, self._block = {}, BlockSimilarities()
        train = self._views.view(setup, splits[0], self._similarities, cores, self._debug)
        model, tuned = settled(setup.model, train)
        if splits[0].one_at_a_time:
            way = _way(setup, model, train)
            by_pair = self._one_at_a_time(setup, model, way, train, splits)
            ranks = [Ranks.concatenate(each) for each in zip(*by_pair, strict=True)]
            seconds, cuts = elapsed(), sorted(train.cuts_made)
            return [Record(each, seconds, way, tuned, cuts) for each in ranks], None
        # The validation fit and the final fit each get a copy, so that neither learns from the
        # other.
        unfitted = model.model_copy(deep=True) if "validation" in setup.thresholds else model
        fitted, back = fit_model(model, train), self._views.order_for(setup).back
        seconds = elapsed()
        _restore(fitted, back, self._views.data)
        fitted.about |= {"model": entry_of(model), "tuned": tuned, "seed": train.seed}
        caller = Thresholder(setup.thresholds, unfitted, train, back)
        tested = (split for split in splits if split.is_tested)
        ranks = [self._rank_and_call(model, fitted.matrix, split, caller) for split in tested]
        cuts, history = sorted(train.cuts_made), thinned(fitted.steps)
        records = [Record(each, seconds, "refit", tuned, cuts, history) for each in ranks]
        return records, fitted if setup.keep else None

    def _one_at_a_time(
        self, setup: Setup, model: Model, way: Way, base: Training, splits: Sequence[PackedSplit]
    ) -> Iterator[list[Ranks]]:
        """Each pair gets a fit on all the others. `base` has seen none of the block."""
        block, trained, order = splits[0].test(), splits[0].known(), self._views.order_for(setup)
        state = None if way == "refit" else start_model(model, base)
        for index in range(len(block)):
            pair, others = block[index : index + 1], np.delete(block, index, axis=0)
            shown = base.known | mask_of(order.pairs(others), base.shape)
            train = base.with_pairs(shown, seed_for(setup, shown))
            self._block.recall(index, train)
            # A fresh copy of the model, since the other pairs' views contain this pair.
            scores = order.back.array(fit_model(model.model_copy(deep=True), train, state).matrix)
            self._block.remember(index, train)
            known = trained | mask_of(others, base.shape)
            yield [self._rank(scores, pair, split, known) for split in splits]

    def _rank_and_call(
        self, model: Model, scores: Floats, split: PackedSplit, caller: Thresholder
    ) -> Ranks:
        test, candidates = split.test(), split.candidates()
        if model.external:  # Its scores may be for a sample only, so they were not checked.
            require_finite(scores[candidates | mask_of(test, split.shape)])
        ranks = self._rank(scores, test, split, split.known())
        return replace(ranks, calls=caller.calls(scores, test, candidates))

    def _rank(self, scores: Floats, test: Ints, split: PackedSplit, known: Mask) -> Ranks:
        ranks = rank_pairs(scores, test, split.candidates(), known, len(self._views.data.pairs))
        return replace(ranks, negative_ratio=split.negative_ratio)


def _restore(fitted: Fitted, back: Order, data: Data) -> None:
    """Put what a model returned into the dataset's order."""
    fitted.matrix = back.array(fitted.matrix)
    fitted.mirnas, fitted.diseases = data.mirnas, data.diseases
    for name, values in fitted.factors.items():
        axes = [axis for axis in AXES if axis == name] or axes_by_shape(values, data.shape)
        fitted.factors[name] = back.array(values, axes or ())
    # Files, such as weights, stay as the model wrote them.
    fitted.about["shown_at"] = {axis: back.indices(axis).tolist() for axis in AXES}


def _stopwatch() -> Callable[[], float]:
    """Work that was spread over idle cores counts in full, so that models' times compare."""

    def processor() -> float:
        ended_forks = os.times()
        return time.process_time() + ended_forks.children_user + ended_forks.children_system

    began, used = time.perf_counter(), processor()
    return lambda: max(time.perf_counter() - began, processor() - used)


def _way(setup: Setup, model: Model, train: Training) -> Way:
    exact_fails = model.leave_one_out == "exact" and bool(train.rebuilt())
    return "refit" if setup.always_refit or exact_fails else model.leave_one_out


_worker: Worker | None = None


def receive(views: Views) -> None:
    """Keep a dataset in this process for the fits that follow."""
    global _worker
    _worker = Worker(views)


def fit(tasks: Sequence[Task], cores: int = 1) -> Result:
    assert _worker
    return _worker.fit(tasks, cores)


_MOST_BYTES = 200_000_000
_Kind = tuple[Axis, str]


class BlockSimilarities:
    """Two views of a block differ by two pairs, and so mostly by two rows and columns.

    Each matrix is therefore kept as the entries in which it differs from the first of its kind.
    A view gets back exactly what was computed from it alone, and no way to reach the others.
    """

    def __init__(self) -> None:
        self._firsts: dict[_Kind, Floats] = {}
        self._changes: dict[int, dict[_Kind, tuple[Ints, Floats]]] = {}
        self._bytes = 0

    def recall(self, number: int, view: Training) -> None:
        """Give `view` what was computed when an earlier model had the view of this number."""
        for (axis, name), changes in self._changes.get(number, {}).items():
            matrix = self._firsts[axis, name].copy()
            matrix.put(*changes)
            view.similarities(axis).fused[name] = read_only(matrix)

    def remember(self, number: int, view: Training) -> None:
        known = self._changes.setdefault(number, {})
        for axis, similarities in view.computed_similarities().items():
            for name, matrix in similarities.fused.items():
                has_room = self._bytes + matrix.nbytes < _MOST_BYTES
                # A copy in another layout would change the order of a product's sums.
                if (axis, name) not in known and has_room and matrix.flags.c_contiguous:
                    first = self._firsts.setdefault((axis, name), matrix)
                    places = np.flatnonzero(matrix != first)
                    known[axis, name] = places, matrix.take(places)
                    self._bytes += matrix.nbytes if first is matrix else 2 * places.nbytes
