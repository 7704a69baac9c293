"""One job, from a split to its records. This runs in a worker."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask, derive_seed, mask_of, read_only
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model, Way
from mdbench.core.ranks import Ranks
from mdbench.core.similarity import Axis
from mdbench.core.training import Context, Similarities, Training
from mdbench.host.calling import fit_model, require_finite, start_model
from mdbench.host.worker import restart_clock
from mdbench.runner.jobs import Done, Job, Setup, Shipment, Untested
from mdbench.runner.provenance import witnessed
from mdbench.runner.ranking import rank_pairs
from mdbench.runner.record import Record
from mdbench.runner.splits import PackedSplit
from mdbench.runner.view import first_papers, make_context
from mdbench.suite.tuning import settled


class Bench:
    """One dataset, and the work on it that fits share."""

    def __init__(self, shipment: Shipment, debug: bool = False) -> None:
        self._data, self._debug = shipment.data, debug
        self._side = {name: read_only(values) for name, values in shipment.side.items()}
        self._contexts: dict[str, Context] = {}
        self._latest: tuple[object, ...] = ()
        self._similarities: dict[Axis, Similarities] = {}

    def do(self, job: Job) -> Done:
        setup, first = job[0].setup, job[0].split
        splits = [task.split for task in job if isinstance(task.split, PackedSplit)]
        began = time.perf_counter()
        train = self._view(setup, first)
        model, tuned = settled(setup.model, train)
        way: Way = "refit"
        fitted: Fitted | None = None
        if splits and splits[0].one_at_a_time:
            way = _way(setup, model, train)
            by_pair = self._one_at_a_time(setup, model, way, train, splits)
            ranks = [Ranks.concatenate(each) for each in zip(*by_pair, strict=True)]
            seconds = time.perf_counter() - began
        else:
            fitted = fit_model(model, train)
            seconds = time.perf_counter() - began
            for split in splits if model.external else ():
                ranked = split.candidates() | mask_of(split.test(), train.shape)
                require_finite(fitted.matrix[ranked])
            ranks = [self._rank(fitted.matrix, each.test(), each, train) for each in splits]
            entry = {"name": model.name, **model.parameters()}
            fitted.about |= {"model": entry, "tuned": tuned, "seed": train.seed}
        cuts = sorted(train._cuts_made)
        records = [Record(each, seconds, way, tuned, cuts) for each in ranks]
        return Done(records, fitted if setup.keep else None)

    def _view(self, setup: Setup, split: PackedSplit | Untested) -> Training:
        if setup.recipe_key not in self._contexts:
            self._contexts[setup.recipe_key] = make_context(self._data, self._side, setup.access)
        side = {name: self._side[name] for name in setup.access.side}
        shared = self._contexts[setup.recipe_key]
        context = replace(shared, side=side, cut=setup.cut, debug=self._debug)
        if isinstance(split, Untested):
            return Training(context, split.known, setup.seed)
        if self._latest != (split.view_digest, setup.recipe_key, setup.seed):
            self._latest = (split.view_digest, setup.recipe_key, setup.seed)
            self._similarities = {}
        train = self._training(setup, context, split.known(), split.queries())
        return replace(train, _similarities=self._similarities)

    def _training(self, setup: Setup, context: Context, known: Mask, queries: Mask) -> Training:
        seed = derive_seed(setup.seed, np.packbits(known))
        papers = first_papers(self._data, known) if setup.cut == "latest" else None
        return Training(context, known, seed, read_only(queries & ~known), papers)

    def _one_at_a_time(
        self, setup: Setup, model: Model, way: Way, base: Training, splits: Sequence[PackedSplit]
    ) -> Iterator[list[Ranks]]:
        """Each pair gets a fit on all the others. `base` has seen none of the block."""
        block = splits[0].test()
        state = None if way == "refit" else start_model(model, base)
        for index in range(len(block)):
            pair, others = block[index : index + 1], np.delete(block, index, axis=0)
            known = base.known | mask_of(others, base.shape)
            train = self._training(setup, base._context, known, base.queries)
            # A copy, since it must not remember the other pairs' views.
            scores = fit_model(model.model_copy(deep=True), train, state).matrix
            yield [self._rank(scores, pair, split, train) for split in splits]

    def _rank(self, scores: Floats, test: Ints, split: PackedSplit, train: Training) -> Ranks:
        ranks = rank_pairs(scores, test, split.candidates(), train.known, len(self._data.pairs))
        return replace(ranks, negative_ratio=split.negative_ratio)


def _way(setup: Setup, model: Model, train: Training) -> Way:
    exact_fails = model.leave_one_out == "exact" and not train._context.similarities_fixed
    return "refit" if setup.always_refit or exact_fails else model.leave_one_out


_bench: Bench | None = None


def receive(shipment: Shipment) -> None:
    """Keep a dataset in this worker for the jobs that follow."""
    global _bench
    _bench = Bench(shipment)


def do(job: Job) -> Done:
    assert _bench
    done = _bench.do(job)
    restart_clock()
    return replace(done, inputs=witnessed())
