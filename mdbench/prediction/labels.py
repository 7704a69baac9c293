"""Which pairs are trained on and which are hidden, with repeated names counted as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.analysis import Evidence
from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.dataset import Data
from mdbench.core.similarity import AXES, Axis
from mdbench.errors import InputError
from mdbench.prediction.names import find_name, representatives


class Labels:
    """A dataset less the pairs of some diseases and miRNAs.

    A name that stands twice is one entity: it is asked about, hidden and listed under the index
    that has most pairs. The model still trains on the matrix as the dataset gives it.
    """

    def __init__(
        self, data: Data, place: str, hide_mirnas: Sequence[str], hide_diseases: Sequence[str]
    ) -> None:
        self.place = place
        self.names: dict[Axis, tuple[str, ...]] = {"mirna": data.mirnas, "disease": data.diseases}
        self.standing_for: dict[Axis, Ints] = {
            "mirna": representatives(data.mirnas, data.known.sum(axis=1)),
            "disease": representatives(data.diseases, data.known.sum(axis=0)),
        }
        self.withheld: dict[Axis, list[int]] = {
            "mirna": self.find(hide_mirnas, "mirna"),
            "disease": self.find(hide_diseases, "disease"),
        }
        pairs = np.column_stack(
            [self.standing_for[axis][data.pairs[:, side]] for side, axis in enumerate(AXES)]
        )
        hide = np.isin(pairs[:, 0], self.withheld["mirna"])
        hide |= np.isin(pairs[:, 1], self.withheld["disease"])
        if hide.all():
            raise InputError(f"That hides every pair of {place}. Hide fewer names.")
        self.training_pairs = data.pairs[~hide]
        self.trained = mask_of(pairs[~hide], data.shape)
        self.hidden = mask_of(pairs[hide], data.shape)

    def find(self, typed: Sequence[str], axis: Axis) -> list[int]:
        found = (find_name(name, self.names[axis], axis, self.place) for name in typed)
        return list(dict.fromkeys(int(self.standing_for[axis][index]) for index in found))

    def name(self, axis: Axis, index: int) -> str:
        return self.names[axis][index].strip()

    def distinct(self, axis: Axis) -> Ints:
        """Every entity once, in the order of the names, which is how ties are broken."""
        indices = np.unique(self.standing_for[axis]).tolist()
        return np.array(sorted(indices, key=self.names[axis].__getitem__))

    def gather(self, evidence: Evidence) -> Evidence:
        """`evidence`, with all that it says of a repeated name under one index."""
        mirnas, diseases = (self.standing_for[axis] for axis in AXES)
        reports: dict[tuple[int, int], list[int]] = {}
        for (mirna, disease), pmids in evidence.reports.items():
            reports.setdefault((int(mirnas[mirna]), int(diseases[disease])), []).extend(pmids)

        def covered(standing_for: Ints, mask: Mask) -> Mask:
            return np.isin(np.arange(len(mask)), standing_for[mask])

        return replace(
            evidence,
            reports=reports,
            repeats={(int(mirnas[i]), int(diseases[j])) for i, j in evidence.repeats},
            mirnas=covered(mirnas, evidence.mirnas),
            diseases=covered(diseases, evidence.diseases),
        )
