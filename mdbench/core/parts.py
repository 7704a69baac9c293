"""The two sides of a dataset, and one similarity matrix of a side."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mdbench.core.arrays import Floats, Mask

Axis = Literal["mirna", "disease"]
AXES: tuple[Axis, Axis] = ("mirna", "disease")


def other_axis(axis: Axis) -> Axis:
    return "mirna" if axis == "disease" else "disease"


@dataclass(frozen=True, eq=False)
class Part:
    """A square matrix of similarities, and a mask of where it is defined. It is 0 elsewhere."""

    values: Floats
    defined: Mask

    @classmethod
    def of(cls, values: Floats) -> Part:
        """A part that is defined wherever `values` is not NaN."""
        defined = ~np.isnan(values)
        return cls(values if defined.all() else np.where(defined, values, 0.0), defined)
