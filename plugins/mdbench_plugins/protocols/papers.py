"""What the protocols that hold out whole papers share."""

import numpy as np

from mdbench import Data, Ints, Mask, Papers, Skip, Split, mask_of


def pmids_of(data: Data) -> Ints:
    if not len(data.pmids):
        raise Skip("the dataset has no PMIDs")
    return data.pmids


def reported_by(data: Data, papers: Ints) -> Mask:
    return mask_of(data.reports[np.isin(data.reports[:, 0], papers), 1:], data.shape)


def paper_split(name: str, data: Data, known: Mask, training: Ints, held_out: Mask) -> Split:
    """Train on `known`, which the papers `training` report, and test on the rest of `held_out`."""
    # A name with no training pair is in the dataset only because of a held-out one, a giveaway.
    studied = np.outer(known.any(axis=1), known.any(axis=0))
    new = held_out & ~known
    return Split(
        name,
        np.argwhere(known),
        np.argwhere(new & studied),
        studied & ~data.known,
        dropped=int(np.count_nonzero(new & ~studied)),
        queries=studied & ~known,
        papers=Papers(training),
    )
