"""A dataset that comes as training, validation and test files."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mdbench import Data, HeldOut, InputError, NameNote, OwnSplit
from mdbench_plugins.datasets.file.file_options import Part


def joined_matrices(parts: Mapping[Part, Data]) -> Data:
    """Matrices of one shape as one dataset, whose evidence has the part of each pair."""
    first = parts[Part.TRAINING]
    for part, data in parts.items():
        if (data.mirnas, data.diseases) != (first.mirnas, first.diseases):
            raise InputError(
                f"The matrix of `{part.name.lower()}_path` has other rows or columns than that of "
                "`path`. Give them the same, or give each as a list of pairs."
            )
    listed = np.concatenate([data.pairs for data in parts.values()])
    pairs, pair = np.unique(listed, axis=0, return_inverse=True)
    part_of = np.repeat(list(parts), [len(data.pairs) for data in parts.values()])
    return replace(first, pairs=pairs, evidence={"pair": pair, "part": part_of})


def with_own_split(data: Data) -> Data:
    """`data` without the pairs that are only negatives, and with the split that its parts make.

    It is called once names have merged, since two spellings may stand in two parts.
    """
    pair, part_of = data.evidence["pair"], data.evidence["part"]
    training, validation, test, validation_negatives, test_negatives = (
        np.isin(np.arange(len(data.pairs)), pair[part_of == part]) for part in Part
    )
    known = training | validation | test
    if not test.any() or not (training & ~validation & ~test).any():
        raise InputError("`path` and `test_path` must each have known pairs that the other lacks.")
    overlaps = {
        "held-out pairs from training, which listed them too": training & (validation | test),
        "test pairs from validation, which listed them too": validation & test,
        "negatives that are known pairs": test_negatives & known,
    }
    notes = [
        NameNote("pair", "dropped", f"{count:,} {what}")
        for what, overlap in overlaps.items()
        if (count := np.count_nonzero(overlap))
    ]
    # A test pair may stay a negative of validation. To remove it would tell of it.
    negatives = data.pairs[validation_negatives & ~(known & ~test)]
    split = OwnSplit(
        HeldOut(data.pairs[test], data.pairs[test_negatives & ~known]),
        HeldOut(data.pairs[validation & ~test], negatives) if (validation & ~test).any() else None,
    )
    evidence = {name: each[part_of <= Part.TEST] for name, each in data.evidence.items()}
    evidence["pair"] = (np.cumsum(known) - 1)[evidence["pair"]]
    del evidence["part"]
    notes = [*data.notes, *notes]
    return replace(
        data, pairs=data.pairs[known], evidence=evidence, notes=tuple(notes), own_split=split
    )
