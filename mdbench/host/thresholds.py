"""A fit's calls at stated thresholds, and at one that validation chose. This runs in a worker."""

from collections.abc import Iterable, Sequence

import numpy as np

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.calls import USUAL, Calls, ThresholdRule, best_f1, calls_at
from mdbench.core.model import Model
from mdbench.core.order import Order
from mdbench.core.training import Training
from mdbench.errors import Skip
from mdbench.host.calling import fit_model

_OUT_OF_RANGE = "the model declares `probabilities`, but some of its scores lie outside 0 to 1"


def extra_rules(model: Model, asked: Iterable[ThresholdRule | None]) -> list[ThresholdRule]:
    """The rules that a fit must be told of. Any record serves the others, so they refit nothing."""
    rules: set[ThresholdRule] = set()
    for rule in asked:
        if rule == "validation" or (rule == "auto" and not model.probabilities):
            rules.add("validation")
        elif isinstance(rule, int | float) and rule != USUAL and model.probabilities:
            rules.add(rule)
    return sorted(rules, key=str)


class ValidationFit:
    """A fit without the validation pairs, from which a threshold is carried to the final fit.

    The two fits score on different scales. So what is carried is not the score, but the share of
    the unknown pairs that reach it. Nothing here is given a held-out pair.
    """

    def __init__(self, model: Model, train: Training, back: Order) -> None:
        if model.external:
            raise Skip(
                "scores that were made elsewhere cannot be fitted again on validation data. If "
                "they are probabilities, set `probabilities: true` and use a stated threshold"
            )
        validation = train.validation()
        scores = fit_model(model, validation.train).matrix
        self._thresholds, self._tp, self._fp = validation.ranks(scores).at_each_score()
        self._ratio = np.count_nonzero(validation.candidates) / len(validation.test)
        # Where whole miRNAs or diseases are held out, the two fits are asked about different pairs.
        common = validation.train.queries & train.queries
        self._unknown = scores[common if common.any() else validation.train.queries]
        self._final_unknown = back.array(common if common.any() else train.queries)

    def threshold(self, final_scores: Floats, ratio: float) -> float:
        """For a test with `ratio` negatives for each positive."""
        chosen = self._thresholds[best_f1(self._tp, self._fp * ratio / self._ratio)]
        wanted = np.mean(self._unknown >= chosen)
        values, sizes = np.unique(final_scores[self._final_unknown], return_counts=True)
        shares = np.cumsum(sizes[::-1]) / sizes.sum()
        # Ties cannot be parted, so the nearest share is taken.
        nearest = np.searchsorted((shares[:-1] + shares[1:]) / 2, wanted)
        return float(values[::-1][nearest])


class Thresholder:
    """Makes the calls of one fit. `model` must be one that has not been fitted."""

    def __init__(
        self, rules: Sequence[ThresholdRule], model: Model, train: Training, back: Order
    ) -> None:
        stated = [USUAL, *(rule for rule in rules if not isinstance(rule, str))]
        self._stated = stated if model.probabilities else []
        self._queries = back.array(train.queries)
        self._validation: ValidationFit | None = None
        self._refusals: dict[str, Calls | str] = {}
        if "validation" in rules:
            try:
                self._validation = ValidationFit(model, train, back)
            except Skip as reason:
                self._refusals["validation"] = str(reason)

    def calls(self, scores: Floats, test: Ints, candidates: Mask) -> dict[str, Calls | str]:
        """By rule: the calls, or why there are none."""
        found = dict(self._refusals)
        for threshold in self._stated:
            if (((scores < 0) | (scores > 1)) & self._queries).any():
                found[str(threshold)] = _OUT_OF_RANGE
            else:
                found[str(threshold)] = calls_at(threshold, scores, test, candidates)
        if self._validation:
            ratio = np.count_nonzero(candidates) / len(test)
            calls = calls_at(self._validation.threshold(scores, ratio), scores, test, candidates)
            found["validation"] = calls._replace(validated=True)
        return found
