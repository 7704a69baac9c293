"""The score matrices of a run under `keep-scores`, as files."""

import io
from collections.abc import Iterator, Mapping

import numpy as np

from mdbench.core.text import file_name
from mdbench.runner.plan import Plan
from mdbench.runner.store import Store


class KeptScores(Mapping[str, bytes]):
    """Read from the store one at a time, since together they may not fit in memory."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self._store = store
        self._keys: dict[str, str] = {}
        for pairing in plan.pairings if plan.suite.keep_scores else ():
            cell = pairing.cell
            for split, fit in pairing.fits.items():
                if not fit.split.one_at_a_time and store.path(fit.key).exists():
                    parts = cell.dataset, cell.similarity, cell.model, cell.protocol, split
                    self._keys[f"scores/{'/'.join(map(file_name, parts))}.npy"] = fit.key

    def __getitem__(self, name: str) -> bytes:
        buffer = io.BytesIO()
        np.save(buffer, self._store.scores(self._keys[name]))
        return buffer.getvalue()

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
