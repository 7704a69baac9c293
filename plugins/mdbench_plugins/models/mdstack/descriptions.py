"""What side data say of each miRNA and disease, whatever the known pairs are."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from mdbench import Axis, Floats, Training
from mdbench_plugins.models.mdstack.graphs import Graph, cosine, nearest, standardised
from mdbench_plugins.models.mdstack.readers import READERS

_KIN = {"stem", "seed", "spelling", "similar"}
"""With families and clusters, the graphs that join close relatives rather than look-alikes."""


@dataclass(frozen=True, eq=False)
class Description:
    """One side's entities."""

    traits: Floats
    """Entities x traits, standardised."""
    graphs: Mapping[str, Graph]
    kin: Graph
    """The sum of the graphs of close relatives."""
    kinship: Floats
    """`kin` as a positive semi-definite kernel."""


def describe(train: Training, axis: Axis, without: Collection[str] = ()) -> Description:
    """Read all the side data that `train` has for `axis`, bar the groups in `without`."""
    count = len(train.names(axis))
    traits, graphs = [], {}
    kin = nearest(np.zeros((count, count), dtype=np.float32))
    for group, read in READERS[axis].items():
        if group in without or group not in train.side:
            continue
        for name, values in read(train.side[group]):
            if values.ndim == 1:
                traits.append(values)
            elif (graph := nearest(values)).nnz:
                graphs[f"{group} {name}"] = graph
                if name in _KIN or group in ("family", "cluster"):
                    kin = kin + graph
    return Description(
        standardised(np.array(traits, dtype=np.float32).reshape(-1, count).T),
        graphs,
        kin,
        cosine(kin.toarray() + 1.5 * np.eye(count, dtype=np.float32)),
    )
