"""Trials of the components that judge models: protocols and metrics."""

from collections.abc import Iterable
from dataclasses import fields, replace
from numbers import Real

import numpy as np

from mdbench.core.arrays import Array, Floats, mask_of
from mdbench.core.calls import USUAL, calls_at
from mdbench.core.dataset import Data
from mdbench.core.metric import Metric
from mdbench.core.protocol import Protocol
from mdbench.core.ranking import rank_pairs
from mdbench.core.ranks import Ranks
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import splits_of
from mdbench.verification.sample import TINY, Sample
from mdbench.verification.trial import CaseName, Output, Trial, require, require_at_hand


class ProtocolTrial(Trial[Protocol]):
    takes_data = True

    def case(self, name: CaseName) -> tuple[Data, int]:
        require_at_hand(self.component.files())
        data = LoadedDataset(TINY if name == "tiny" else self.dataset).data
        return data, _seed_of(name)

    def handed(self, case: tuple[Data, int]) -> Iterable[Array]:
        data, _ = case
        return (data.pairs, data.known, *data.evidence.values())

    def run(self, case: tuple[Data, int]) -> Output:
        data, seed = case
        splits = splits_of(self.component, data, seed)
        for split in splits:
            require(
                data.known[tuple(split.train.T)].all(),
                f"Split '{split.name}' trains on a pair that is not known.",
            )
        return [
            part
            for split in splits
            for part in (split.train, split.test, np.packbits(split.candidates))
        ]


def holds_out_as_declared(trial: ProtocolTrial) -> None:
    splits = splits_of(trial.component, *trial.case("first"))
    for index, ability in enumerate(("new_mirna", "new_disease")):
        seen = any(np.isin(each.test[:, index], each.train[:, index]).any() for each in splits)
        if getattr(trial.component, ability):
            require(not seen, f"It declares `{ability}`, but trains on a held-out entity's pairs.")
        else:
            require(seen, f"It holds out whole entities, but does not declare `{ability}`.")


class MetricTrial(Trial[Metric]):
    def case(self, name: CaseName) -> Ranks:
        data = (TINY if name == "tiny" else Sample()).load()
        noise = np.random.default_rng(_seed_of(name)).random(data.shape)
        return _ranks(self.component, data, np.round(noise + 0.4 * data.known, 1))

    def handed(self, case: Ranks) -> Iterable[Array]:
        values = (getattr(case, field.name) for field in fields(case))
        return (np.asarray(value) for value in values if not isinstance(value, dict))

    def run(self, case: Ranks) -> Output:
        figure = self.component.measure(case)
        require(isinstance(figure, Real) and np.isfinite(figure), f"It returned {figure!r:.60}.")
        return [np.array(float(figure))]


def _seed_of(name: CaseName) -> int:
    return 1 if name == "second" else 0


def _ranks(metric: Metric, data: Data, scores: Floats) -> Ranks:
    # The first miRNA is held out whole, for the metrics that look at entities with few pairs.
    held_out = data.pairs[(np.arange(len(data.pairs)) % 3 == 0) | (data.pairs[:, 0] == 0)]
    training = data.known & ~mask_of(held_out, data.shape)
    ranks = rank_pairs(scores, held_out, ~data.known, training, len(data.pairs))
    calls = calls_at(USUAL, scores, held_out, ~data.known)
    return replace(ranks, calls={str(rule): calls for rule in (USUAL, metric.threshold_rule)})


def higher_is_better(trial: MetricTrial) -> None:
    data = Sample().load()
    worst, tied, best = (
        float(trial.run(_ranks(trial.component, data, k * data.known))[0]) for k in (-1.0, 0.0, 1.0)
    )
    require(
        worst < best and tied < best,
        f"It gives {best:.3g} to a perfect ranking, {tied:.3g} to one that is all ties "
        f"and {worst:.3g} to the worst.",
    )
