"""One fit, from a split to a record. This runs in a worker."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Literal

import numpy as np

from mdbench.core.arrays import Array, Ints, Mask, derive_seed, mask_of, read_only
from mdbench.core.dataset import Data
from mdbench.core.model import Model, checked_scores
from mdbench.core.ranks import Ranks
from mdbench.core.similarity import Axis
from mdbench.core.training import Context, Similarities, Training
from mdbench.runner.plan import Fit
from mdbench.runner.ranking import rank_pairs
from mdbench.runner.record import Record
from mdbench.runner.tuning import tune
from mdbench.runner.view import make_context
from mdbench.runner.worker import restart_clock

Way = Literal["refit", "exact", "warm"]


@dataclass
class Bench:
    """One dataset, and the work on it that fits share."""

    data: Data
    side: Mapping[str, Array]
    _contexts: dict[str, Context] = field(default_factory=dict)
    _latest: tuple[str, str] = ("", "")
    _similarities: dict[Axis, Similarities] = field(default_factory=dict)

    def measure(self, fit: Fit) -> Record:
        series, split = fit.series, fit.split
        test, candidates = split.test(), split.candidates()
        began = time.perf_counter()
        context = self._context(fit)
        if self._latest != (split.digest, series.recipe_key):
            self._latest, self._similarities = (split.digest, series.recipe_key), {}
        train = _view(fit, context, split.known(), test, candidates)
        train = replace(train, _similarities=self._similarities)
        model, tuning = series.contender.model, series.contender.tuning
        tuned = tune(model, tuning, train, series.held_out) if tuning else {}
        model = tuning.apply(model, tuned) if tuning else model
        way: Way = "refit"
        scores = None
        if split.one_at_a_time:
            way = "refit" if series.always_refit else _way(model, context)
            each = list(self._one_at_a_time(fit, model, way, train, context))
            ranks, seconds = Ranks.concatenate(each), time.perf_counter() - began
        else:
            scores = checked_scores(model.score(train.shown_to(model)), train.shape)
            seconds = time.perf_counter() - began
            ranks = rank_pairs(scores, test, candidates, train.known, len(self.data.pairs))
        ranks = replace(ranks, negative_ratio=split.negative_ratio)
        return Record(ranks, seconds, way, tuned, scores if series.keep_scores else None)

    def _context(self, fit: Fit) -> Context:
        series = fit.series
        if series.recipe_key not in self._contexts:
            self._contexts[series.recipe_key] = make_context(self.data, self.side, series.access)
        side = {name: self.side[name] for name in series.access.side}
        return replace(self._contexts[series.recipe_key], side=side)

    def _one_at_a_time(
        self, fit: Fit, model: Model, way: Way, base: Training, context: Context
    ) -> Iterator[Ranks]:
        """Each pair gets a fit on all the others. `base` has seen none of the block."""
        block, candidates = fit.split.test(), fit.split.candidates()
        if way != "refit":
            started = model.start(base.shown_to(model))
            state = MappingProxyType(
                {name: read_only(np.asarray(value)) for name, value in started.items()}
            )
        for index in range(len(block)):
            restart_clock()
            pair, others = block[index : index + 1], np.delete(block, index, axis=0)
            known = base.known | mask_of(others, base.shape)
            train = _view(fit, context, known, pair, candidates).shown_to(model)
            fresh = model.model_copy(deep=True)  # It must not remember the other pairs' views.
            scores = fresh.score(train) if way == "refit" else fresh.resume(train, state)
            scores = checked_scores(scores, base.shape)
            yield rank_pairs(scores, pair, candidates, known, len(self.data.pairs))


def _way(model: Model, context: Context) -> Way:
    if model.leave_one_out == "exact" and not context.similarities_fixed:
        return "refit"
    return model.leave_one_out


def _view(fit: Fit, context: Context, known: Mask, test: Ints, candidates: Mask) -> Training:
    queries = read_only(candidates | mask_of(test, known.shape))
    seed = derive_seed(fit.series.seed, np.packbits(known))
    return Training(context, known, seed, queries, queries if fit.split.negative_ratio else None)


_bench: Bench | None = None


def receive(data: Data, side: Mapping[str, Array]) -> None:
    """Keep a dataset in this worker for the fits that follow."""
    global _bench
    _bench = Bench(data, {name: read_only(values) for name, values in side.items()})


def measure(fit: Fit) -> Record:
    assert _bench
    return _bench.measure(fit)
