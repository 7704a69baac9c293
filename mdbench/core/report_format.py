"""Reports: what turns a run's results into files."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING

from mdbench.core.component import Component

if TYPE_CHECKING:
    from mdbench.results.results import Results


class Report(Component):
    """Files for the output folder. A run writes those of every report that is installed."""

    kind = "report"

    @abstractmethod
    def render(self, results: Results, figures: Mapping[str, bytes]) -> Mapping[str, bytes]:
        """The content of each file, by its path. `figures` are those of the run, by theirs."""
