"""Trials of the components that are handed no data: datasets and analyses."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from mdbench.core.analysis import Analysis
from mdbench.core.arrays import Array
from mdbench.core.component import Component
from mdbench.core.dataset import Data, Dataset
from mdbench.errors import Skip
from mdbench.host.sandbox_process import restart_clock
from mdbench.leaks.embeddings import side_follows_pairs
from mdbench.verification.sample import Sample
from mdbench.verification.trial import Output, Trial, require, require_at_hand, same


class DatasetTrial(Trial[Dataset]):
    @cached_property
    def data(self) -> Data:
        require_at_hand(self.component.files())
        data = self.component.load()
        require(isinstance(data, Data), f"It returned {type(data).__name__}, not a Data.")
        return data

    def run(self, case: None) -> Output:
        data = self.data
        names = (*data.mirnas, *data.diseases)
        require(all(isinstance(name, str) and name for name in names), "A name is not text.")
        return [np.array(names), data.pairs, *data.evidence.values()]


def has_sound_side_data(trial: DatasetTrial) -> str | None:
    data, unread = trial.data, []
    # The same entities with other pairs: independent side data cannot tell the difference.
    diseases = data.pairs[:, 1]
    shifted = (data.pairs[:, 0] + diseases) % len(data.mirnas)
    other = replace(data, pairs=np.column_stack([shifted, diseases]))
    for name, side in trial.component.side_data().items():
        restart_clock()
        try:
            require_at_hand(side.files)
            values = side.read(data)
        except Skip:
            unread.append(name)
            continue
        require(
            isinstance(values, np.ndarray) and values.dtype.kind in "fiubU",
            f"'{name}' is not an array of numbers or text.",
        )
        require(
            _fits(name, values, data),
            f"'{name}' has shape {values.shape}, which does not fit a dataset of {data.shape}.",
        )
        axes = side.axes_of(name, values, data)
        if side.independent:
            require(
                same([values], [side.read(other)]) and not _is_copy(values, data),
                f"'{name}' is declared independent, but follows the pairs.",
            )
            cause = side_follows_pairs(values, axes, data.known)
            require(not cause, f"'{name}' is declared independent, but {cause}.")
    return f"Not at hand, so not read: {', '.join(unread)}." if unread else None


def _fits(name: str, values: Array, data: Data) -> bool:
    """Whether side data of a name that models know is laid out as the sample's is."""
    sample = Sample()
    examples = sample.sides()
    if name not in examples:
        return True
    sizes = dict(zip((sample.mirnas, sample.diseases), data.shape, strict=True))
    return values.ndim == examples[name].ndim and all(
        sizes.get(theirs, ours) == ours
        for theirs, ours in zip(examples[name].shape, values.shape, strict=True)
    )


def _is_copy(values: Array, data: Data) -> bool:
    return any(np.array_equal(values, known) for known in (data.known, data.known.T))


class AnalysisTrial(Trial[Analysis]):
    def run(self, case: None) -> Output:
        parts = [each for _, each in self.component if isinstance(each, Component)]
        require_at_hand(file for each in (self.component, *parts) for file in each.files())
        files = self.component.run(0)
        require(isinstance(files, Mapping) and "index.html" in files, "There is no index.html.")
        for name, content in files.items():
            path = PurePosixPath(name)
            require(not path.is_absolute() and ".." not in path.parts, f"{name} leaves its folder.")
            require(isinstance(content, bytes), f"{name} is {type(content).__name__}, not bytes.")
        return [np.frombuffer(name.encode() + files[name], np.uint8) for name in sorted(files)]
