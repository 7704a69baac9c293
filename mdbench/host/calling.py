"""The one place where a model is called: seeded, shown what it declared, and its output checked."""

from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np

from mdbench.core.arrays import Floats, read_only
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model, State, fitting_method
from mdbench.core.seeding import seeded
from mdbench.core.training import Training
from mdbench.core.validation import Cut
from mdbench.errors import MdbenchError
from mdbench.host.clean_process import apart, are_fits_apart
from mdbench.host.fingerprint import outside_code
from mdbench.host.sandbox_process import restart_clock


def fit_model(model: Model, train: Training, state: State | None = None) -> Fitted:
    """Fit, or resume from `state`. Each fit has a time limit of its own."""
    restart_clock()
    shown = train.shown_to(model)
    if are_fits_apart() and shown.has_similarities and not outside_code(shown.rebuilt()):
        # Computed here, our own similarities outlast the fit and serve the next model too.
        _ = shown.mirna_similarity, shown.disease_similarity
    fitted, cuts_made = apart(partial(_fit, model, shown, state))
    train.cuts_made.update(cuts_made)
    _check(model, fitted, train)
    fitted.mirnas, fitted.diseases = train.mirnas, train.diseases
    return fitted


def start_model(model: Model, train: Training) -> State:
    """What `model` resumes from, locked so that no pair's fit can pass anything to the next."""
    state = apart(partial(_start, model, train.shown_to(model)))
    return MappingProxyType({name: read_only(each) for name, each in state.items()})


def _fit(model: Model, train: Training, state: State | None) -> tuple[Fitted, set[Cut]]:
    with seeded(train.seed):
        if state is not None:
            returned: Any = model.resume(train, state)
        else:
            returned = getattr(model, fitting_method(type(model)) or "score")(train)
    return returned if isinstance(returned, Fitted) else Fitted(returned), train.cuts_made


def _start(model: Model, train: Training) -> State:
    with seeded(train.seed):
        return {name: np.asarray(each) for name, each in model.start(train).items()}


def require_finite(ranked: Floats) -> None:
    if not np.isfinite(ranked).all():
        raise MdbenchError("The model returned NaN or infinite scores for pairs to be ranked.")


def _check(model: Model, fitted: Fitted, train: Training) -> None:
    scores = fitted.matrix
    if scores.shape != train.shape:
        raise MdbenchError(
            f"The model returned shape {scores.shape}, not {train.shape} (miRNAs x diseases)."
        )
    # Other pairs are never ranked, and some models mask the training pairs with -inf.
    # Scores from elsewhere may be for a sample only, so they are checked when they are ranked.
    if not (model.external or np.isfinite(scores).all()):
        require_finite(scores[train.queries])
    for side, size in zip(("mirna", "disease"), train.shape, strict=True):
        if side in fitted.factors and fitted.factors[side].shape[:1] != (size,):
            raise MdbenchError(f"The factor '{side}' must have {size} rows, one for each {side}.")
