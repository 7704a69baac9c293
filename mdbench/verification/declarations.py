"""Checks that what a model or a similarity declares of itself is true."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mdbench.core.arrays import Floats, Ints, digest
from mdbench.core.model import checked_scores
from mdbench.core.similarity import AXES
from mdbench.core.training import Training
from mdbench.errors import Skip
from mdbench.verification.sample import Stripped
from mdbench.verification.trial import (
    Check,
    Setting,
    require,
    same,
)

if TYPE_CHECKING:
    from mdbench.verification.consumers import ConsumerTrial, ModelTrial, SimilarityTrial

_ROUNDING = 1e-4  # Wide enough for a shortcut that works in float32.


def _without_wanted(trial: ConsumerTrial[Any], setting: Setting) -> str | None:
    needs = trial.component.inputs()[0]
    try:
        trial.run(trial.view(Stripped(inner=trial.dataset, kept=needs)))
    except Skip as refusal:
        return f"It declines, with a reason: {refusal}"
    return None


def _ignores_pairs(trial: SimilarityTrial, setting: Setting) -> None:
    no_pairs = trial.run(trial.whole.without(trial.whole.pairs))
    require(same(trial.first, no_pairs), "It declares `uses_pairs = False`, but follows the pairs.")


def _cold_start(trial: ModelTrial, setting: Setting) -> None:
    model, whole = trial.component, trial.whole
    for index, ability in enumerate(("new_mirna", "new_disease")):
        if not getattr(model, ability):
            continue
        new = np.arange(0, whole.shape[index] - 1, 5)
        train = whole.without(whole.pairs[np.isin(whole.pairs[:, index], new)])
        scores = trial.run(train)[0]
        lists = np.moveaxis(scores, index, 0)[new]
        require(
            np.ptp(lists, axis=1).max() > 1e-9 * np.abs(scores).max(),
            f"It declares `{ability}`, but gives all of a new entity's pairs the same score.",
        )
        # Scores can vary through a random start alone. That shows if another seed reorders them
        # while it leaves the order of the other scores as it was.
        reseeded = trial.run(replace(train, seed=train.seed + 1, _similarities={}))[0]
        rest = [np.delete(each, new, axis=index) for each in (scores, reseeded)]
        require(
            _agreement(lists, np.moveaxis(reseeded, index, 0)[new]) > 0.2
            or _agreement(*rest) < 0.5,
            f"It declares `{ability}`, but a new entity's scores come from the seed alone.",
        )


def _shortcut(trial: ModelTrial, setting: Setting) -> str | None:
    model, whole = trial.component, trial.whole
    if model.leave_one_out == "exact":
        whole = _with_similarities_fixed(whole)
    block: Ints = whole.pairs[5::41][:4]
    state = model.start(whole.without(block))
    before, agreements = digest(*state.values()), []
    resumptions = []
    for pair in block[:2]:
        train = whole.without(pair[None])
        resumptions.append(np.array(checked_scores(model.resume(train, state), train.shape)))
        resumed = resumptions[-1][train.queries]
        require(digest(*state.values()) == before, "`resume` changed the state that it was given.")
        refitted = trial.run(train)[0][train.queries]
        if model.leave_one_out == "exact":
            require(same([refitted], [resumed], _ROUNDING), "`resume` differs from `score`.")
            continue
        # A warm start need be no nearer to a refit than two refits are to each other.
        reseeded = trial.run(replace(train, seed=train.seed + 1))[0][train.queries]
        agreements.append(agreement := _agreement(refitted, resumed))
        require(
            agreement > _agreement(refitted, reseeded) - 0.1,
            f"`resume` and `score` rank pairs differently (Spearman {agreement:.2f}).",
        )
    require(
        not same(resumptions[:1], resumptions[1:]) or same(trial.first, trial.output("second")),
        "`resume` gives the same scores whatever view it is given.",
    )
    return f"Spearman {min(agreements):.3f} with a refit." if agreements else None


def _with_similarities_fixed(train: Training) -> Training:
    if not train._context.recipe:
        return train
    fixed = {
        (axis, label): part
        for axis in AXES
        for label, part in train.similarities(axis).parts.items()
    }
    return Training(replace(train._context, fixed=fixed), train.known, train.seed)


def _agreement(one: Floats, other: Floats) -> float:
    """Spearman's correlation, taken as 0 if either side is constant."""
    left, right = _centred_ranks(one), _centred_ranks(other)
    return float(left @ right / (np.linalg.norm(left) * np.linalg.norm(right) or 1))


def _centred_ranks(values: Floats) -> Floats:
    _, place, ties = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - ties / 2)[place] - values.size / 2)


OPTIONAL = Check(
    "optional",
    _without_wanted,
    "A dataset may lack what `wants` lists. Use `train.side.get(name)`, or move it to `needs`.",
)
IGNORES_PAIRS = Check(
    "abilities", _ignores_pairs, "Remove `uses_pairs = False`.", after=("repeatable",)
)
COLD_START = Check(
    "abilities",
    _cold_start,
    "Withdraw the declaration, so that such protocols skip it, or carry scores over from similar "
    "entities.",
    after=("cold",),
)
SHORTCUT = Check(
    "shortcut",
    _shortcut,
    'Make `resume` fit the view that it is given, or declare `leave_one_out = "refit"`.',
    after=("repeatable",),
)
