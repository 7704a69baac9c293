"""A protocol's splits of one dataset as the content of plain files."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdbench.core.arrays import Ints, Mask
from mdbench.core.component import entry_of
from mdbench.core.dataset import Data
from mdbench.core.protocol import Protocol
from mdbench.core.text import csv_bytes, file_name
from mdbench.exchange.index import (
    DISEASES,
    HEADINGS,
    INDEX,
    MIRNAS,
    Index,
    ListedPapers,
    ListedSplit,
    Unasked,
    pairs_digest,
)
from mdbench.runner.splits import PackedSplit


def split_index(data: Data, protocol: Protocol, seed: int, splits: Sequence[PackedSplit]) -> Index:
    shared = len({split.candidate_digest for split in splits}) == 1
    listed = [_listed(data, split, file_name(split.name), shared=shared) for split in splits]
    return Index(
        format=2,
        protocol=entry_of(protocol),
        seed=seed,
        new_disease=protocol.new_disease,
        new_mirna=protocol.new_mirna,
        pair_level=protocol.pair_level,
        local=protocol.local,
        whole_papers=protocol.whole_papers,
        forecasts=protocol.forecasts,
        dataset_digest=pairs_digest(data.mirnas, data.diseases, data.known),
        splits=listed,
    )


def split_files(data: Data, index: Index, splits: Sequence[PackedSplit]) -> dict[str, bytes]:
    """The content of the folder, by relative path."""
    files = {MIRNAS: _names_text(data.mirnas), DISEASES: _names_text(data.diseases)}
    for listed, split in zip(index.splits, splits, strict=True):
        _add_files(files, listed, split)
    return {**files, INDEX: index.model_dump_json(indent=1).encode()}


def _listed(data: Data, split: PackedSplit, folder: str, *, shared: bool = False) -> ListedSplit:
    papers, inner = split.papers, split.validation
    return ListedSplit(
        name=split.name,
        folder=folder,
        candidates="candidates.csv" if shared else f"{folder}/candidates.csv",
        training_digest=pairs_digest(data.mirnas, data.diseases, split.known()),
        one_at_a_time=split.one_at_a_time,
        negative_ratio=split.negative_ratio,
        dropped=split.dropped,
        # A fixed split keeps its twins, which are counted again when it is read.
        twins=0 if split.without_twins else split.twins,
        papers=ListedPapers(
            training=None if papers.training is None else papers.training.tolist(),
            outside=papers.outside.tolist(),
            last=papers.last,
        ),
        unasked=Unasked(
            mirnas=np.flatnonzero(~split.asked_mirnas).tolist(),
            diseases=np.flatnonzero(~split.asked_diseases).tolist(),
        ),
        validation=_listed(data, inner, f"{folder}/validation") if inner else None,
    )


def _add_files(files: dict[str, bytes], listed: ListedSplit, split: PackedSplit) -> None:
    files[listed.train] = _pairs_text(np.argwhere(split.known()))
    files[listed.test] = _pairs_text(split.test())
    if listed.candidates not in files:
        files[listed.candidates] = _mask_text(split.candidates())
    if listed.validation and split.validation:
        _add_files(files, listed.validation, split.validation)


def _names_text(names: Sequence[str]) -> bytes:
    return csv_bytes(pd.DataFrame({"index": range(len(names)), "name": names}))


def _pairs_text(pairs: Ints) -> bytes:
    return csv_bytes(pd.DataFrame(pairs, columns=HEADINGS))


def _mask_text(mask: Mask) -> bytes:
    """Lines such as "0,1,0", built as bytes since a mask may have millions of cells."""
    text = np.full((len(mask), 2 * mask.shape[1]), ord(","), dtype=np.uint8)
    text[:, ::2] = mask.view(np.uint8) + ord("0")
    text[:, -1] = ord("\n")
    return text.tobytes()
