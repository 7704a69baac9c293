"""Exporting a suite's splits, so that another tool can use the very same folds."""

from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

from mdbench.core.order import Order
from mdbench.core.settings import Settings
from mdbench.core.text import file_name
from mdbench.errors import InputError, Skip
from mdbench.exchange.index import Index
from mdbench.exchange.old_scores import refuse_to_outdate
from mdbench.exchange.split_folder import SplitFolder
from mdbench.exchange.writing import exported
from mdbench.host.guard import guarding
from mdbench.results.output import OutputFolder
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import packed_splits
from mdbench.suite.read import SuiteSource, read_suite

MAX_EXPORT_BYTES = 2_000_000_000
BYTES_PER_CELL, BYTES_PER_PAIR = 2, 10


def export_splits(
    file: SuiteSource = "benchmarks.yaml", suite: str | None = None, out: Path | str = "splits"
) -> pd.DataFrame:
    """Write each protocol's splits of each dataset to `out`/DATASET/PROTOCOL.

    The result has a row for each folder, or for why there is none. Splits that differ from
    those in a folder are refused while it holds files of yours, which may be scores.
    """
    resolved = read_suite(file, suite)
    files: dict[str, bytes] = {}
    rows = []
    size = 0
    with guarding(Settings(time_limit=resolved.time_limit)) as guard:
        for dataset, label in product(resolved.datasets, resolved.protocols):
            protocol = resolved.protocols[label]
            form = protocol.dataset_to_split(resolved.datasets[dataset])
            data = LoadedDataset(form, guard=guard).data
            try:
                splits = guard(protocol, partial(packed_splits, protocol, data, resolved.seed))
                if any(len(split.papers.made_up) for split in splits):
                    raise Skip("exported splits cannot hold the made-up papers of `noise`")
            except Skip as reason:
                rows.append((dataset, label, 0, "", str(reason)))
                continue
            masks = len({split.candidate_digest for split in splits})
            pairs = sum(len(split.train_cells) for split in splits)
            size += BYTES_PER_CELL * masks * data.known.size + BYTES_PER_PAIR * pairs
            if size > MAX_EXPORT_BYTES:
                raise InputError(
                    f"The splits of suite '{resolved.name}' are past the limit of "
                    f"{MAX_EXPORT_BYTES / 1e9:g} GB. Export fewer protocols, folds or repeats."
                )
            folder = f"{file_name(dataset)}/{file_name(label)}"
            before = _index_in(Path(out, folder))
            # An existing export keeps its order, since the user's program and scores may rely on
            # it.
            order = Order.of(data, hashed=before is None or before.order == "hash")
            index, written = exported(data, protocol, resolved.seed, splits, order)
            refuse_to_outdate(Path(out, folder), before, index, written)
            files |= {f"{folder}/{name}": content for name, content in written.items()}
            rows.append((dataset, label, len(splits), str(Path(out, folder)), ""))
    OutputFolder(out).write(files, owner=f"splits {resolved.name}")
    return pd.DataFrame(rows, columns=["dataset", "protocol", "splits", "folder", "skipped"])


def _index_in(folder: Path) -> Index | None:
    try:
        return SplitFolder(folder).index
    except InputError:
        return None
