"""Checks that what a model or a similarity declares of itself is true."""

from typing import Any

import numpy as np

from mdbench.core.arrays import Floats, digest
from mdbench.errors import Skip
from mdbench.verification.altered_views import reseeded, unreported, with_similarities_fixed
from mdbench.verification.consumers import ConsumerTrial, ModelTrial, SimilarityTrial
from mdbench.verification.sample import WithSomeSideData
from mdbench.verification.trial import require, same

_ROUNDING = 1e-4  # Wide enough for a shortcut that works in float32.


def does_without_wanted(trial: ConsumerTrial[Any]) -> str | None:
    needs, _ = trial.component.inputs()
    try:
        trial.run(trial.view(WithSomeSideData(inner=trial.dataset, kept=needs)))
    except Skip as refusal:
        return f"It declines, with a reason: {refusal}"
    return None


def ignores_pairs(trial: SimilarityTrial) -> None:
    no_pairs = trial.run(trial.whole.without(trial.whole.pairs))
    require(same(trial.first, no_pairs), "It declares `uses_pairs = False`, but follows the pairs.")


def ignores_seed(trial: ModelTrial) -> None:
    one, other = ([trial.score(view)] for view in (trial.whole, reseeded(trial.whole)))
    require(same(one, other), "It declares `deterministic`, but another seed changes its scores.")


def ranks_new_entities(trial: ModelTrial) -> None:
    model, whole = trial.component, trial.whole
    for index, ability in enumerate(("new_mirna", "new_disease")):
        if not getattr(model, ability):
            continue
        new = np.arange(0, whole.shape[index] - 1, 5)
        train = unreported(whole, whole.pairs[np.isin(whole.pairs[:, index], new)])
        scores = trial.score(train)
        lists = np.moveaxis(scores, index, 0)[new]
        require(
            np.ptp(lists, axis=1).max() > 1e-9 * np.abs(scores).max(),
            f"It declares `{ability}`, but gives all of a new entity's pairs the same score.",
        )
        # Scores can vary through a random start alone. That shows if another seed reorders them
        # while it leaves the order of the other scores as it was.
        again = trial.score(reseeded(train))
        rest = [np.delete(each, new, axis=index) for each in (scores, again)]
        require(
            _agreement(lists, np.moveaxis(again, index, 0)[new]) > 0.2 or _agreement(*rest) < 0.5,
            f"It declares `{ability}`, but a new entity's scores come from the seed alone.",
        )


def resumes_faithfully(trial: ModelTrial) -> str | None:
    is_exact = trial.component.leave_one_out == "exact"
    whole = with_similarities_fixed(trial.whole) if is_exact else trial.whole
    block = whole.pairs[5::41][:4]
    state = trial.start(whole.without(block))
    before = digest(*state.values())
    resumptions, agreements = [], []
    for pair in block[:2]:
        train = whole.without(pair[None])
        resumptions.append(np.array(trial.score(train, state)))
        require(digest(*state.values()) == before, "`resume` changed the state that it was given.")
        resumed, refitted = resumptions[-1][train.queries], trial.score(train)[train.queries]
        if is_exact:
            require(same([refitted], [resumed], _ROUNDING), "`resume` differs from `score`.")
            continue
        # A warm start need be no nearer to a refit than two refits are to each other.
        between_seeds = _agreement(refitted, trial.score(reseeded(train))[train.queries])
        agreements.append(_agreement(refitted, resumed))
        require(
            agreements[-1] > between_seeds - 0.1,
            f"`resume` and `score` rank pairs differently (Spearman {agreements[-1]:.2f}).",
        )
    require(
        not same(resumptions[:1], resumptions[1:]) or same(trial.first, trial.output("second")),
        "`resume` gives the same scores whatever view it is given.",
    )
    return f"Spearman {min(agreements):.3f} with a refit." if agreements else None


def _agreement(one: Floats, other: Floats) -> float:
    """Spearman's correlation, taken as 0 if either side is constant."""
    left, right = _centred_ranks(one), _centred_ranks(other)
    return float(left @ right / (np.linalg.norm(left) * np.linalg.norm(right) or 1))


def _centred_ranks(values: Floats) -> Floats:
    _, place, ties = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - ties / 2)[place] - values.size / 2)
