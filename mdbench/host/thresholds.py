"""A fit's calls at stated thresholds, and at one that validation chose. This runs in a worker."""

from collections.abc import Sequence

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask, derive_seed
from mdbench.core.calls import Calls, ThresholdRule, best_f1, calls_at
from mdbench.core.model import Model
from mdbench.core.order import Order
from mdbench.core.training import Training
from mdbench.errors import Skip
from mdbench.host.calling import fit_model

USUAL = 0.5
FREE = (USUAL, "test")
"""Every record has the calls under these rules, so that asking for them refits nothing."""
_RESAMPLES = 30
_NO_PROBABILITIES = (
    "a stated threshold needs probabilities, and some scores lie outside 0 to 1. "
    "Use `threshold: validation`"
)


class Rehearsal:
    """A fit without the validation pairs, from which a threshold is carried to the final fit.

    The two fits score on different scales. So what is carried is not the score, but the share of
    the unknown pairs that reach it. Nothing here is given a held-out pair.
    """

    def __init__(self, model: Model, train: Training, back: Order) -> None:
        if model.external:
            raise Skip("scores that were made elsewhere cannot be fitted again on validation data")
        validation = train.validation()
        scores = fit_model(model, validation.train).matrix
        self._seed = derive_seed(train.seed, "thresholds")
        self._thresholds, self._tp, self._fp = validation.ranks(scores).at_each_score()
        self._ratio = np.count_nonzero(validation.candidates) / len(validation.test)
        # Where whole miRNAs or diseases are held out, the two fits are asked about different pairs.
        common = validation.train.queries & train.queries
        self._unknown = np.sort(scores[common if common.any() else validation.train.queries])
        self._final_unknown = back.array(common if common.any() else train.queries)

    def thresholds(self, final_scores: Floats, ratio: float) -> Floats:
        """For `ratio` negatives a positive: the one to use, and then one for each resample."""
        rng = np.random.default_rng(self._seed)
        counts = [(self._tp, self._fp)]
        counts += [
            (_resampled(self._tp, rng), _resampled(self._fp, rng)) for _ in range(_RESAMPLES)
        ]
        chosen = self._thresholds[[best_f1(tp, fp * ratio / self._ratio) for tp, fp in counts]]
        wanted = _reaching(self._unknown, chosen) / len(self._unknown)
        values, sizes = np.unique(final_scores[self._final_unknown], return_counts=True)
        shares = np.cumsum(sizes[::-1]) / sizes.sum()
        # Ties cannot be parted, so the nearest share is taken.
        nearest = np.searchsorted((shares[:-1] + shares[1:]) / 2, wanted)
        return np.asarray(values[::-1][nearest])


class Caller:
    """Makes the calls of one fit. `model` must be one that has not been fitted."""

    def __init__(
        self, rules: Sequence[ThresholdRule], model: Model, train: Training, back: Order
    ) -> None:
        self._stated = [USUAL, *(rule for rule in rules if not isinstance(rule, str))]
        self._queries = back.array(train.queries)
        self._rehearsal: Rehearsal | None = None
        self._refusals: dict[str, Calls | str] = {}
        if "validation" in rules:
            try:
                self._rehearsal = Rehearsal(model, train, back)
            except Skip as reason:
                self._refusals["validation"] = str(reason)

    def calls(self, scores: Floats, test: Ints, candidates: Mask) -> dict[str, Calls | str]:
        """By rule: the calls, or why there are none."""
        outside = ((scores < 0) | (scores > 1)) & self._queries
        refusal = _NO_PROBABILITIES if outside.any() else ""
        found = self._refusals | {
            str(each): refusal or calls_at(each, scores, test, candidates) for each in self._stated
        }
        if self._rehearsal:
            ratio = np.count_nonzero(candidates) / len(test)
            thresholds = self._rehearsal.thresholds(scores, ratio)
            tested = np.sort(scores[test[:, 0], test[:, 1]]), np.sort(scores[candidates])
            redrawn = np.column_stack([_reaching(each, thresholds[1:]) for each in tested])
            calls = calls_at(thresholds[0], scores, test, candidates)
            found["validation"] = calls._replace(redrawn=redrawn.tolist())
        return found


def _reaching(ordered: Floats, thresholds: Floats) -> Ints:
    return len(ordered) - ordered.searchsorted(thresholds)


def _resampled(running_total: Ints, rng: np.random.Generator) -> Ints:
    return np.cumsum(rng.poisson(np.diff(running_total, prepend=0)))
