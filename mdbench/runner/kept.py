"""What a run writes of each fit under `keep-scores` and `keep-fits`."""

import io
from collections.abc import Iterator

import numpy as np

from mdbench.core.archive import pack
from mdbench.core.text import csv_bytes, file_name
from mdbench.runner.ledger import Ledger
from mdbench.runner.plan import Plan


def kept_files(plan: Plan, ledger: Ledger) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. They are made one by one, as together they may fill memory."""
    for seed, pairing in (each for one in plan.pairings for each in enumerate(one.by_seed, 1)):
        cell = pairing.cell
        for split, task in pairing.tasks.items() if cell.listed else ():
            if not (fitted := ledger.fitted(task)):
                continue
            parts = cell.dataset, cell.similarity, cell.model, cell.protocol, split
            place = "/".join(map(file_name, parts))
            if seed > 1:
                place += f"/seed-{seed}"
            if plan.suite.keep_scores:
                np.save(buffer := io.BytesIO(), fitted.matrix)
                yield f"scores/{place}.npy", buffer.getvalue()
            if plan.suite.keep_fits:
                labels = ("dataset", "recipe", "label", "protocol", "split")
                fitted.about |= dict(zip(labels, parts, strict=True))
                yield f"fits/{place}/fit.npz", pack(fitted.arrays())
                if fitted.steps:
                    yield f"fits/{place}/history.csv", csv_bytes(fitted.history)
                if fitted.output:
                    yield f"fits/{place}/output.txt", fitted.output.encode()
                for name, content in fitted.files.items():
                    yield f"fits/{place}/files/{name}", content
