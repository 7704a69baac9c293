"""The split that comes with a dataset."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mdbench import Data, HeldOut, InputError, Ints, Mask, Papers, Protocol, Skip, Split, mask_of


class Official(Protocol):
    """Score a dataset's own test pairs against its own negatives, exactly as they are given."""

    name = "official"
    title = "The dataset's own split"
    pair_level = False

    def methods_phrase(self) -> str:
        return "the dataset's own test pairs were scored against its own negatives, if it has any"

    def splits(self, data: Data, seed: int) -> Iterator[Split]:
        if data.own_split is None:
            raise Skip("the dataset has no split of its own")
        split = _split("test", data.own_split.test, data.known)
        if validation := data.own_split.validation:
            training = mask_of(split.train, data.shape)
            split = replace(split, validation=_split("validation", validation, training))
        yield split


def _split(name: str, held_out: HeldOut, known: Mask) -> Split:
    """`held_out`, taken from the pairs `known`."""
    test = _mask(held_out.pairs, known, f"{name} pairs")
    is_sampled = len(held_out.negatives) > 0
    negatives = _mask(held_out.negatives, known, f"{name} negatives") if is_sampled else ~known
    if strays := np.count_nonzero(test & ~known):
        raise InputError(
            f"{strays:,} of the dataset's own {name} pairs are not among the pairs that they are "
            "taken from. List each in `pairs`, and in only one part of `own_split`."
        )
    if positives := np.count_nonzero(negatives & known):
        raise InputError(
            f"{positives:,} of the dataset's own {name} negatives are known pairs. Leave them out."
        )
    # With no `queries`, a model is asked for every pair, and so learns nothing of the sample.
    return Split(
        name,
        np.argwhere(known & ~test),
        np.argwhere(test),
        negatives,
        negative_ratio=len(held_out.negatives) / len(held_out.pairs),
        fixed=True,
        papers=Papers(last=held_out.last_training_pmid),
    )


def _mask(listed: Ints, known: Mask, what: str) -> Mask:
    pairs = np.asarray(listed)
    is_table = pairs.size and pairs.shape[1:] == (2,) and pairs.dtype.kind in "iu"
    if not is_table or pairs.min() < 0 or (pairs.max(axis=0) >= known.shape).any():
        raise InputError(
            f"The dataset's own {what} must be one or more rows of 0-based indices into `mirnas` "
            "and `diseases`."
        )
    mask = mask_of(pairs, (known.shape[0], known.shape[1]))
    if repeats := len(pairs) - np.count_nonzero(mask):
        raise InputError(f"{repeats:,} of the dataset's own {what} are repeats. List each once.")
    return mask
