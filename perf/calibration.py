"""How often intervals and paired tests err, on simulated datasets where the truth is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from mdbench import (
    Data,
    Floats,
    Metric,
    Model,
    Protocol,
    Ranks,
    Skip,
    Split,
    Training,
    derive_seed,
    mask_of,
)
from mdbench.core.order import Order
from mdbench.core.ranking import rank_pairs
from mdbench.core.training import Context
from mdbench.host.thresholds import Thresholder
from mdbench.results.comparisons import ComparisonKey, paired_tests
from mdbench.results.readings import estimate_of, reading_of
from mdbench.results.uncertainty import LEVEL, Estimate
from mdbench_plugins.metrics.auc import Auc, DiseaseAuc
from mdbench_plugins.metrics.average_precision import ApAll, AveragePrecision, DiseaseAp
from mdbench_plugins.metrics.classification import Classification
from mdbench_plugins.metrics.matched_auc import MatchedAuc
from mdbench_plugins.metrics.mrr import Mrr
from mdbench_plugins.metrics.ndcg import Ndcg
from mdbench_plugins.metrics.threshold import F1
from mdbench_plugins.metrics.top_k import Hits
from mdbench_plugins.protocols.by_paper import ByPaper
from mdbench_plugins.protocols.holdout import Holdout
from mdbench_plugins.protocols.kfold import KFold
from mdbench_plugins.protocols.loocv import LeaveOneOut
from mdbench_plugins.protocols.new_both import NewBoth
from mdbench_plugins.protocols.new_disease import NewDisease
from mdbench_plugins.protocols.new_mirna import NewMirna
from mdbench_plugins.protocols.official import Official
from mdbench_plugins.protocols.temporal import Temporal
from perf.calibration_worlds import (
    ERRORS,
    SEEDED_ERRORS,
    LogisticWorld,
    OfficialWorld,
    PaperWorld,
    Scorer,
    World,
)
from perf.timing import Row

RUNS = 1000
# For the hardest cases, whose rates must be known more closely.
MORE_RUNS = 2000
# For the cases with many fits, and for the metrics that are seldom used.
FEWER_RUNS = 400
METRICS = (Auc(), AveragePrecision(), DiseaseAuc(), MatchedAuc())
OTHER_METRICS = (
    *(ApAll(), DiseaseAp(), Hits(k=5), Ndcg(k=5), Mrr(), F1()),
    *(AveragePrecision(warm=True), Auc(max_degree=4)),
)
# The better model's known pairs score this many SDs of its errors higher.
LEAD = 1.0
_USUAL = World()


@dataclass(frozen=True)
class Case:
    protocol: Protocol
    world: World = _USUAL
    errors: Sequence[str] = ERRORS
    """The runs take these kinds of error in turn."""
    seeds: int = 1
    threshold: float | Literal["validation"] | None = None
    runs: int = RUNS


class Rates(NamedTuple):
    """Shares of the runs in which a test was offered."""

    false_positives: float
    coverage: float
    power: float
    offered: float
    gap_coverage: float
    """How often the interval of the better model's lead holds its mean over all runs."""
    oracle_power: float
    """That of a test which knows how much the lead varies from dataset to dataset."""


_FIVE = World(mirnas=120, diseases=5, density=0.2)
_PAPERS, _ALL_ERRORS = PaperWorld(), (*ERRORS, "paper")
CASES = {
    "kfold, 1 x 5": Case(KFold()),
    "kfold, 10 x 5": Case(KFold(repeats=10), runs=FEWER_RUNS),
    **{
        f"kfold, errors by {error}": Case(KFold(), errors=[error])
        for error in (*ERRORS, "fit", "seed")
    },
    "kfold, errors by miRNA alone": Case(KFold(), errors=["miRNA alone"], runs=MORE_RUNS),
    "kfold, 5 diseases": Case(KFold(), _FIVE),
    "kfold, 3 diseases": Case(KFold(), replace(_FIVE, diseases=3)),
    "kfold, 2 diseases": Case(KFold(), replace(_FIVE, diseases=2)),
    "kfold, 1:1 negatives": Case(KFold(negatives="1:1")),
    "kfold, 1:3 negatives": Case(KFold(negatives="1:3")),
    "holdout": Case(Holdout()),
    "holdout, 5 repeats": Case(Holdout(repeats=5)),
    "holdout, 5 diseases": Case(Holdout(fraction=0.5), _FIVE),
    "holdout, about 12 pairs": Case(Holdout(), World(40, 20, density=0.08)),
    "holdout, 300 x 150, very skewed": Case(Holdout(), World(300, 150, density=0.04, skew=1.2)),
    "loocv": Case(LeaveOneOut(), World(40, 20), runs=FEWER_RUNS),
    "loocv, local": Case(LeaveOneOut(scope="local"), World(40, 20), runs=FEWER_RUNS),
    "new-disease, 1 x 5": Case(NewDisease()),
    "new-disease, 3 x 5, 10 diseases": Case(NewDisease(repeats=3), World(100, 10), runs=FEWER_RUNS),
    "new-disease, 5 named": Case(NewDisease(diseases=("d0", "d1", "d2", "d3", "d4")), World(120)),
    "new-mirna, 1 x 5": Case(NewMirna()),
    "new-both, 1 x 5": Case(NewBoth(), World(100, 50)),
    "one fixed split (temporal)": Case(Temporal(pmid=60)),
    "by-paper, 1 x 5": Case(ByPaper(), _PAPERS, _ALL_ERRORS),
    "by-paper, 10 x 5": Case(ByPaper(repeats=10), _PAPERS, _ALL_ERRORS, runs=FEWER_RUNS),
    "by-paper, errors by paper": Case(ByPaper(), _PAPERS, ["paper"]),
    "by-paper, errors by fit": Case(ByPaper(), _PAPERS, ["fit"]),
    "by-paper, errors by seed": Case(ByPaper(), _PAPERS, ["seed"]),
    "temporal, 3 cuts": Case(Temporal(), _PAPERS, _ALL_ERRORS),
    "temporal, 8 cuts": Case(Temporal(cuts=8), _PAPERS, _ALL_ERRORS),
    "temporal, errors by paper": Case(Temporal(), _PAPERS, ["paper"]),
    "temporal, errors by fit": Case(Temporal(), _PAPERS, ["fit"]),
    "temporal, errors by seed": Case(Temporal(), _PAPERS, ["seed"]),
    "temporal, errors by period": Case(Temporal(), _PAPERS, ["period"]),
    "temporal, 8 cuts, errors by period": Case(
        Temporal(cuts=8), _PAPERS, ["period"], runs=MORE_RUNS
    ),
    "official": Case(Official(), OfficialWorld(), _ALL_ERRORS),
    "official, errors by paper": Case(Official(), OfficialWorld(), ["paper"], runs=MORE_RUNS),
    **{
        f"holdout, errors by seed, seeds: {seeds}": Case(Holdout(), errors=["seed"], seeds=seeds)
        for seeds in (1, 2, 5)
    },
    "holdout, errors by fit, seeds: 5": Case(Holdout(), errors=["fit"], seeds=5),
    "kfold, errors by seed, seeds: 2": Case(KFold(), errors=["seed"], seeds=2),
    "temporal, errors by fit, seeds: 3": Case(Temporal(), _PAPERS, ["fit"], seeds=3),
    "official, errors by seed, seeds: 5": Case(Official(), OfficialWorld(), ["seed"], seeds=5),
}
POWER_CASES = {f"errors by {error}": Case(Holdout(), LogisticWorld(), [error]) for error in ERRORS}
OTHER_CASES = ("kfold, 1 x 5", "kfold, errors by miRNA alone", "holdout", "by-paper, 1 x 5")
_THRESHOLDS: list[float | Literal["validation"]] = [0.5, "validation"]
THRESHOLD_CASES = {
    f"{name}, threshold: {threshold}": Case(protocol, World(100, 50), threshold=threshold)
    for threshold in _THRESHOLDS
    for name, protocol in {
        "holdout, 1:1 negatives": Holdout(negatives="1:1"),
        "holdout": Holdout(),
        "kfold, 1:1 negatives": KFold(negatives="1:1"),
        "kfold": KFold(),
    }.items()
}


def calibration(_: Sequence[str]) -> Iterator[Row]:
    """False positives / coverage / power, in percent"""
    yield ["case", *(metric.name for metric in METRICS)]
    for name, case in CASES.items():
        title = name if case.runs == RUNS else f"{name} ({case.runs:,} runs)"
        yield [title, *map(_text, simulate(case, case.runs))]
    yield ["best of 16 equal models", *(f"{100 * rate:.1f}" for rate in best_of(16, RUNS))]


def power(_: Sequence[str]) -> Iterator[Row]:
    """Against a test that knows the true spread of the gap, in percent"""
    headings = ["false positives", "coverage", "of the gap", "power", "the oracle's", "ratio"]
    yield ["case", "metric", *headings]
    for name, case in POWER_CASES.items():
        for metric, rates in zip(METRICS, simulate(case, MORE_RUNS, METRICS[:2]), strict=False):
            shares = [rates.false_positives, rates.coverage, rates.gap_coverage, rates.power]
            shares += [rates.oracle_power, rates.power / rates.oracle_power]
            yield [name, metric.name, *(f"{100 * share:.1f}" for share in shares)]


def other_metrics(_: Sequence[str]) -> Iterator[Row]:
    """False positives / coverage / power of the other metrics, in percent"""
    yield ["metric", *OTHER_CASES]
    by_case = [simulate(CASES[name], FEWER_RUNS, OTHER_METRICS) for name in OTHER_CASES]
    for metric, *rates in zip(OTHER_METRICS, *by_case, strict=True):
        yield [metric.default_label, *map(_text, rates)]


def thresholds(_: Sequence[str]) -> Iterator[Row]:
    """The same at a threshold"""
    yield ["case", *Classification().expanded_entries()]
    for name, case in THRESHOLD_CASES.items():
        metrics = Classification(threshold=case.threshold or 0.5).expanded_entries().values()
        yield [name, *map(_text, simulate(case, FEWER_RUNS, list(metrics)))]


def _text(rates: Rates) -> str:
    if not rates.offered:
        return "no test"
    text = (
        f"{100 * rates.false_positives:.1f} / {100 * rates.coverage:.1f} / {100 * rates.power:.0f}"
    )
    return text if rates.offered >= 0.995 else f"{text} ({rates.offered:.0%} tested)"


def simulate(case: Case, runs: int, metrics: Sequence[Metric] = METRICS) -> list[Rates]:
    """For each metric. Every run draws a dataset, two equal models and a better one."""
    rows = []
    for run in range(runs):
        error = case.errors[run % len(case.errors)]
        models = _estimates(case, run, error, [0, 0, LEAD], metrics)
        for number, (one, equal, better) in enumerate(zip(*models, strict=True)):
            row = {"metric": number, "error": error}
            rows.append(row | _outcome(one, equal, better) if one and equal and better else row)
    table = pd.DataFrame(rows, columns=["metric", "error", *_OUTCOME])
    return [_rates(own) for _, own in table.groupby("metric")]


_OUTCOME = ("mean", "low", "high", "equal_p", "lead", "lead_low", "lead_high", "lead_p")


def _outcome(one: Estimate, equal: Estimate, better: Estimate) -> dict[str, float]:
    own, lead = one.interval(), better.minus(equal)
    figures = one.mean, own.ci_low, own.ci_high, one.minus(equal).inference.p
    return dict(zip(_OUTCOME, (*figures, lead.difference, *lead.inference[:3]), strict=True))


def _rates(runs: pd.DataFrame) -> Rates:
    # The expectation over datasets, which is known as closely as the runs are many.
    truth = runs.groupby("error")[["mean", "lead"]].transform("mean")
    spread = runs.groupby("error")["lead"].transform("std")
    offered = runs["low"].notna()
    outcomes = {
        "false_positives": runs["equal_p"] < LEVEL,
        "coverage": truth["mean"].between(runs["low"], runs["high"]),
        "power": (runs["lead"] > 0) & (runs["lead_p"] < LEVEL),
        "gap_coverage": truth["lead"].between(runs["lead_low"], runs["lead_high"]),
        "oracle_power": runs["lead"] > ndtri(1 - LEVEL / 2) * spread,
    }
    return Rates(**pd.DataFrame(outcomes)[offered].mean(), offered=float(offered.mean()))


def best_of(models: int, runs: int) -> list[float]:
    """For each metric, how often the best of equal models is said to beat any other."""
    case = Case(Holdout(fraction=0.5))
    erred = np.zeros(len(METRICS))
    for run in range(runs):
        estimates = _estimates(case, run, ERRORS[run % len(ERRORS)], [0] * models, METRICS)
        for number, own in enumerate(zip(*estimates, strict=True)):
            compared = {ComparisonKey("", "", "", ""): {str(n): each for n, each in enumerate(own)}}
            erred[number] += any(
                row["p_holm"] < LEVEL for row in paired_tests(compared, compared, {})
            )
    return list(erred / runs)


def _estimates(
    case: Case, run: int, error: str, leads: Sequence[float], metrics: Sequence[Metric]
) -> list[list[Estimate | None]]:
    """On one fresh dataset: for a model with each of `leads`, an estimate of each metric."""
    rng = np.random.default_rng(derive_seed(run, "calibration"))
    data, models = case.world.models(error, leads, rng)
    splits = list(case.protocol.splits(data, run))
    estimates = []
    for fit in models:
        seeds = [_by_split(fit, data, splits, case) for _ in range(case.seeds)]
        estimates.append([_estimate(metric, seeds, error) for metric in metrics])
    return estimates


def _estimate(metric: Metric, seeds: Sequence[dict[str, Ranks]], error: str) -> Estimate | None:
    try:
        return estimate_of([reading_of(metric, each) for each in seeds], error not in SEEDED_ERRORS)
    except Skip:
        return None


def _by_split(fit: Scorer, data: Data, splits: Sequence[Split], case: Case) -> dict[str, Ranks]:
    if case.threshold is not None:
        return {split.name: _with_calls(fit, data, split, case) for split in splits}
    ranks = {split.name: _ranks(fit, data, split, case.protocol) for split in splits}
    if splits[0].one_at_a_time:
        return {"pooled": Ranks.concatenate(list(ranks.values()))}
    return ranks


class _Probabilities(Model):
    probabilities = True

    scorer: Scorer

    def score(self, train: Training) -> Floats:
        return np.asarray(expit(self.scorer() - 1))


def _with_calls(fit: Scorer, data: Data, split: Split, case: Case) -> Ranks:
    assert case.threshold is not None
    known, model = mask_of(split.train, data.shape), _Probabilities(scorer=fit)
    # Each model has a validation cut of its own, which is the harder case.
    train = Training(Context(data.mirnas, data.diseases), known, derive_seed(known, fit()))
    scores = model.score(train)
    as_it_is = Order(*map(np.arange, data.shape), is_hashed=False)
    calls = Thresholder([case.threshold], model, train, as_it_is).calls(
        scores, split.test, split.candidates
    )
    return replace(_ranks(lambda: scores, data, split, case.protocol), calls=calls)


def _ranks(fit: Scorer, data: Data, split: Split, protocol: Protocol) -> Ranks:
    known = mask_of(split.train, data.shape)
    tests = np.split(split.test, len(split.test)) if split.one_at_a_time else [split.test]
    each = [rank_pairs(fit(), test, split.candidates, known, len(data.pairs)) for test in tests]
    return replace(
        Ranks.concatenate(each) if split.one_at_a_time else each[0],
        negative_ratio=split.negative_ratio,
        local=protocol.local,
        pair_level=protocol.pair_level,
    )
