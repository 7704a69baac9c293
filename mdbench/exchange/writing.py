"""A protocol's splits of one dataset as the content of plain files."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdbench.core.component import entry_of
from mdbench.core.dataset import Data
from mdbench.core.order import Order
from mdbench.core.parts import AXES
from mdbench.core.protocol import Protocol
from mdbench.core.text import csv_bytes, file_name
from mdbench.exchange.index import (
    DISEASES,
    INDEX,
    MIRNAS,
    Index,
    ListedPapers,
    ListedSplit,
    NotQueried,
    mask_text,
    pairs_digest,
    pairs_text,
)
from mdbench.runner.packed_splits import PackedSplit


def exported(
    data: Data, protocol: Protocol, seed: int, splits: Sequence[PackedSplit], order: Order
) -> tuple[Index, dict[str, bytes]]:
    """The index of the folder, and its content by relative path."""
    mirnas, diseases = (order.names(data, axis) for axis in AXES)
    files = {MIRNAS: _names_text(mirnas), DISEASES: _names_text(diseases)}

    def add(split: PackedSplit, folder: str, candidates: str = "") -> ListedSplit:
        known, papers, inner = order.array(split.known()), split.papers, split.validation
        listed = ListedSplit(
            name=split.name,
            folder=folder,
            candidates=candidates or f"{folder}/candidates.csv",
            training_digest=pairs_digest(mirnas, diseases, known),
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
            unasked=NotQueried(
                mirnas=np.flatnonzero(~split.asked_mirnas[order.mirnas]).tolist(),
                diseases=np.flatnonzero(~split.asked_diseases[order.diseases]).tolist(),
            ),
            validation=add(inner, f"{folder}/validation") if inner else None,
        )
        files[listed.train] = pairs_text(np.argwhere(known))
        files[listed.test] = pairs_text(order.pairs(split.test()))
        if listed.candidates not in files:
            files[listed.candidates] = mask_text(order.array(split.candidates()))
        return listed

    shared = "candidates.csv" if len({each.candidate_digest for each in splits}) == 1 else ""
    listed_splits = [add(split, file_name(split.name), shared) for split in splits]
    index = Index(
        format=3,
        order="hash" if order.is_hashed else "file",
        protocol=entry_of(protocol),
        seed=seed,
        new_disease=protocol.new_disease,
        new_mirna=protocol.new_mirna,
        pair_level=protocol.pair_level,
        local=protocol.local,
        whole_papers=protocol.whole_papers,
        forecasts=protocol.forecasts,
        dataset_digest=pairs_digest(data.mirnas, data.diseases, data.known),
        splits=listed_splits,
        checksums={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    )
    return index, {**files, INDEX: index.model_dump_json(indent=1).encode()}


def _names_text(names: Sequence[str]) -> bytes:
    return csv_bytes(pd.DataFrame({"index": range(len(names)), "name": names}))
