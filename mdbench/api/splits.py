"""Exporting a suite's splits, so that another tool can use the very same folds."""

from pathlib import Path

import pandas as pd

from mdbench.core.text import file_name
from mdbench.errors import InputError, Skip
from mdbench.exchange.split_folder import split_files
from mdbench.results.output import OutputFolder
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.splits import splits_of
from mdbench.suite.read import SuiteSource, read_suite

MAX_EXPORT_BYTES = 2_000_000_000


def export_splits(
    file: SuiteSource = "benchmarks.yaml", suite: str | None = None, out: Path | str = "splits"
) -> pd.DataFrame:
    """Write each protocol's splits of each dataset to `out`/DATASET/PROTOCOL.

    The result has a row for each folder, or for why there is none.
    """
    resolved = read_suite(file, suite)
    files: dict[str, bytes] = {}
    rows = []
    size = 0
    for dataset, component in resolved.datasets.items():
        data = LoadedDataset(component).data
        for label, protocol in resolved.protocols.items():
            try:
                splits = splits_of(protocol, data, resolved.seed)
            except Skip as reason:
                rows.append((dataset, label, 0, "", str(reason)))
                continue
            masks = len({id(split.candidates) for split in splits})
            size += 2 * masks * data.known.size + 10 * sum(len(each.train) for each in splits)
            if size > MAX_EXPORT_BYTES:
                raise InputError(
                    f"The splits of suite '{resolved.name}' are past the limit of "
                    f"{MAX_EXPORT_BYTES / 1e9:g} GB. Export fewer protocols, folds or repeats."
                )
            folder = f"{file_name(dataset)}/{file_name(label)}"
            written = split_files(data, protocol, resolved.seed, splits)
            files |= {f"{folder}/{name}": content for name, content in written.items()}
            rows.append((dataset, label, len(splits), str(Path(out, folder)), ""))
    OutputFolder(out).write(files, owner=f"splits {resolved.name}")
    return pd.DataFrame(rows, columns=["dataset", "protocol", "splits", "folder", "skipped"])
