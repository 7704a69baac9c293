"""What the host asks of the rules for names. The built-in plugin has them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from mdbench.core.dataset import Data
from mdbench.core.parts import Axis


class NameRules(ABC):
    """When two names stand for one miRNA or disease."""

    @abstractmethod
    def key(self, name: str, axis: Axis) -> str:
        """What a name shares with its spellings and synonyms, but not with another locus or arm."""

    @abstractmethod
    def grouped(self, data: Data) -> Data:
        """`data`, with the groups that it has joined wherever the rules call two names the same."""

    @abstractmethod
    def matches(self, typed: str, names: Sequence[str], axis: Axis) -> list[int]:
        """Indices of the names that agree with `typed` and, of those, are spelt most like it."""
