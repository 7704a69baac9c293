"""Figures of a yes-or-no call, under a threshold that never looks at test labels.

The top share of the queried pairs is called positive: 1 / (1 + k) with 1:k sampled negatives, and
otherwise the density of the training matrix. With the number of calls fixed, each figure is linear
in the true positives, so that ties count by their expected share.
"""

from abc import abstractmethod

import numpy as np

from mdbench import Floats, Ranks, Standings
from mdbench_plugins.metrics.listwise import Listwise

_CALLED = "when the top share that training suggests is called positive"


class Thresholded(Listwise):
    """A figure of the confusion matrix."""

    @abstractmethod
    def figure(self, found: Floats, positives: Floats, called: Floats, queried: Floats) -> Floats:
        """The figure of a list in which `found` of the pairs called are held-out pairs."""

    def credit(self, lists: Standings, ranks: Ranks) -> Floats:
        share = 1 / (1 + ranks.negative_ratio) if ranks.negative_ratio else ranks.training_density
        positives = lists.held_out.total.astype(float)
        queried = positives + lists.candidates.total
        called = np.clip(np.rint(share * queried), 1, queried - 1)
        found = positives * lists.chance_in_top(called.astype(int))
        return self.figure(found, positives, called, queried)


class Accuracy(Thresholded):
    """The share of right calls, when the top share that training suggests is called positive."""

    name = "accuracy"
    title = "Accuracy"

    def figure_phrase(self) -> str:
        return f"accuracy {_CALLED}"

    def figure(self, found: Floats, positives: Floats, called: Floats, queried: Floats) -> Floats:
        return 1 - (positives + called - 2 * found) / queried

    def lift(self, lists: Standings, ranks: Ranks) -> Floats:
        """Wrong calls grow in step with the known pairs."""
        return np.asarray(lists.list_sums(self.credit(lists, ranks) - 1) / lists.held_out.total)


class F1(Thresholded):
    """The harmonic mean of precision and recall, under the threshold of accuracy."""

    name = "f1"
    title = "F1"

    def figure_phrase(self) -> str:
        return f"F1 {_CALLED}"

    def figure(self, found: Floats, positives: Floats, called: Floats, queried: Floats) -> Floats:
        return 2 * found / (positives + called)


class Mcc(Thresholded):
    """Matthews correlation coefficient, under the threshold of accuracy."""

    name = "mcc"
    title = "MCC"

    def figure_phrase(self) -> str:
        return f"the Matthews correlation coefficient {_CALLED}"

    @property
    def bounds(self) -> tuple[float, float]:
        return -1, 1

    def figure(self, found: Floats, positives: Floats, called: Floats, queried: Floats) -> Floats:
        spread: Floats = np.sqrt(positives * called * (queried - positives) * (queried - called))
        return (found * queried - positives * called) / spread
