"""Files that other tools read and write."""

from mdbench.exchange.split_folder import SplitFolder

__all__ = ["SplitFolder"]
