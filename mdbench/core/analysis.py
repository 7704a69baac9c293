"""Analyses: follow-up studies that a suite declares beside its comparisons."""

from abc import abstractmethod
from collections.abc import Mapping

from mdbench.core.component import Component


class Analysis(Component):
    """A study whose files a run writes under `analyses/LABEL/`."""

    kind = "analysis"

    @abstractmethod
    def run(self, seed: int) -> Mapping[str, bytes]:
        """The content of each file, by name. `index.html` is the one that reports link to."""
