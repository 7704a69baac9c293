"""What the host asks of the rules for names. The built-in plugin has them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from mdbench.core.dataset import Data


class NameRules(ABC):
    """When two names stand for one miRNA or disease."""

    @abstractmethod
    def grouped(self, data: Data) -> Data:
        """`data`, with the groups that it has joined wherever the rules call two names the same."""

    @abstractmethod
    def matches(
        self, typed: str, names: Sequence[str], axis: Literal["mirna", "disease"]
    ) -> list[int]:
        """Indices of those of `names` that come closest to `typed`, if any agrees with it."""

    @abstractmethod
    def files(self) -> Sequence[Path]:
        """The rules' code and tables. Groups are cached on their content."""
