"""One job, from a split to its records. This runs in a worker."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask, derive_seed, mask_of, read_only
from mdbench.core.component import entry_of
from mdbench.core.dataset import Data, axes_by_shape
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model, Way
from mdbench.core.order import Order
from mdbench.core.parts import AXES, Axis
from mdbench.core.ranking import rank_pairs
from mdbench.core.ranks import Ranks
from mdbench.core.training import FixedParts, Similarities, Training
from mdbench.core.validation import Given
from mdbench.host.calling import fit_model, require_finite, start_model
from mdbench.runner.block_memory import BlockMemory
from mdbench.runner.history import thinned
from mdbench.runner.jobs import Done, Job, Setup, Untested
from mdbench.runner.record import Record
from mdbench.runner.splits import PackedSplit
from mdbench.runner.thresholds import Caller
from mdbench.runner.view import Shipment
from mdbench.suite.tuning import settled


class Bench:
    """One dataset, and the work on it that fits share."""

    def __init__(self, shipment: Shipment, debug: bool = False) -> None:
        self._shipment, self._debug = shipment, debug
        self._fixed: dict[str, FixedParts] = {}
        self._latest: tuple[object, ...] = ()
        self._similarities: dict[Axis, Similarities] = {}
        self._block = BlockMemory()

    def do(self, job: Job, cores: int = 1) -> Done:
        setup, first = job[0].setup, job[0].split
        splits = [task.split for task in job if isinstance(task.split, PackedSplit)]
        elapsed = _stopwatch()
        train, back = self._view(setup, first, cores), self._order(setup).back
        model, tuned = settled(setup.model, train)
        way: Way = "refit"
        fitted: Fitted | None = None
        if splits and splits[0].one_at_a_time:
            way = _way(setup, model, train)
            by_pair = self._one_at_a_time(setup, model, way, train, splits)
            ranks = [Ranks.concatenate(each) for each in zip(*by_pair, strict=True)]
            seconds = elapsed()
        else:
            # One fit's training pairs are the other's answers, so each has a model of its own.
            unfitted = model.model_copy(deep=True) if "validation" in setup.thresholds else model
            fitted = fit_model(model, train)
            seconds = elapsed()
            _restore(fitted, back, self._shipment.data)
            for split in splits if model.external else ():
                ranked = split.candidates() | mask_of(split.test(), train.shape)
                require_finite(fitted.matrix[ranked])
            caller = Caller(setup.thresholds, unfitted, train, back)
            ranks = [self._rank_and_call(fitted.matrix, each, caller) for each in splits]
            fitted.about |= {"model": entry_of(model), "tuned": tuned, "seed": train.seed}
        cuts = sorted(train.cuts_made)
        history = thinned(fitted.steps) if fitted else ()
        records = [Record(each, seconds, way, tuned, cuts, history) for each in ranks]
        return Done(records, fitted if setup.keep else None)

    def _order(self, setup: Setup) -> Order:
        return self._shipment.shown(setup.access).order

    def _view(self, setup: Setup, split: PackedSplit | Untested, cores: int) -> Training:
        access = setup.access
        shown, order = self._shipment.shown(access), self._order(setup)
        if setup.recipe_key not in self._fixed:
            self._fixed[setup.recipe_key] = self._shipment.fixed_parts(access)
        context = shown.context(access, self._fixed[setup.recipe_key], setup.cut, self._debug)
        context = replace(context, device=setup.device.name, cores=cores)
        if isinstance(split, Untested):
            known = order.array(split.known)
            literature = shown.literature(access, known, split.papers)
            return Training(context, known, setup.seed, _literature=literature)
        if self._latest != (split.view_digest, setup.recipe_key, setup.seed):
            self._latest = (split.view_digest, setup.recipe_key, setup.seed)
            self._similarities, self._block = {}, BlockMemory()
        known, inner = order.array(split.known()), split.validation
        return Training(
            context,
            known,
            _seed(setup, known),
            read_only(order.array(split.queries())),
            shown.literature(access, known, split.papers, inner.papers.last if inner else 0),
            Given(order.pairs(inner.test()), order.array(inner.candidates())) if inner else None,
            self._similarities,
        )

    def _one_at_a_time(
        self, setup: Setup, model: Model, way: Way, base: Training, splits: Sequence[PackedSplit]
    ) -> Iterator[list[Ranks]]:
        """Each pair gets a fit on all the others. `base` has seen none of the block."""
        block, order, trained = splits[0].test(), self._order(setup), splits[0].known()
        state = None if way == "refit" else start_model(model, base)
        for index in range(len(block)):
            pair, others = block[index : index + 1], np.delete(block, index, axis=0)
            known = base.known | mask_of(order.pairs(others), base.shape)
            queries = read_only(base.queries & ~known)
            train = Training(base._context, known, _seed(setup, known), queries, base._literature)
            self._block.recall(index, train)
            # A copy, since it must not remember the other pairs' views.
            scores = order.back.array(fit_model(model.model_copy(deep=True), train, state).matrix)
            self._block.remember(index, train)
            in_training = trained | mask_of(others, base.shape)
            yield [self._rank(scores, pair, split, in_training) for split in splits]

    def _rank_and_call(self, scores: Floats, split: PackedSplit, caller: Caller) -> Ranks:
        calls = caller.calls(scores, split.test(), split.candidates())
        return replace(self._rank(scores, split.test(), split, split.known()), calls=calls)

    def _rank(self, scores: Floats, test: Ints, split: PackedSplit, known: Mask) -> Ranks:
        ranks = rank_pairs(scores, test, split.candidates(), known, len(self._shipment.data.pairs))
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


def _seed(setup: Setup, known: Mask) -> int:
    return derive_seed(setup.seed, np.packbits(known))


def _way(setup: Setup, model: Model, train: Training) -> Way:
    exact_fails = model.leave_one_out == "exact" and bool(train.rebuilt())
    return "refit" if setup.always_refit or exact_fails else model.leave_one_out


_bench: Bench | None = None


def receive(shipment: Shipment) -> None:
    """Keep a dataset in this worker for the jobs that follow."""
    global _bench
    _bench = Bench(shipment)


def do(job: Job, cores: int = 1) -> Done:
    assert _bench
    return _bench.do(job, cores)
