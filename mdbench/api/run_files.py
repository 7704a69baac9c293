"""What a run writes beside its reports: its analyses, and the fits that it was told to keep."""

import io
from collections.abc import Iterator
from html import escape

import numpy as np

from mdbench.core.archive import pack
from mdbench.core.fitted import checked_files
from mdbench.core.text import csv_bytes, file_name
from mdbench.runner.plan import Plan
from mdbench.runner.record import fitted_in
from mdbench.runner.scheduler import Scheduler


def kept_files(plan: Plan, scheduler: Scheduler) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. They are made one by one, as together they may fill memory."""
    for seed, cell in (each for one in plan.cells for each in enumerate(one.by_seed, 1)):
        for split, task in cell.tasks.items() if cell.listed else ():
            is_kept = task.setup.keep and task.key in scheduler.done
            if not (is_kept and (fitted := fitted_in(scheduler.content(task)))):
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


_WAY_BACK = b'<nav><a href="../../report.html#analyses">&larr; Back to the report</a></nav>\n'


def analysis_files(made: object, label: str) -> dict[str, bytes]:
    """What an analysis returned, by its path in the output folder."""
    files = checked_files(made)
    if "index.html" in files:
        files["index.html"] = _as_part_of_run(files["index.html"], label)
    return {f"analyses/{file_name(label)}/{name}": content for name, content in files.items()}


def _as_part_of_run(page: bytes, label: str) -> bytes:
    """A page of the shared look, with a way back and with its label, which no other page has.

    An analysis knows neither. A page of another look is left as it is.
    """
    if b"<main>\n<h1>" not in page:
        return page
    named = f"{escape(label)}: ".encode()
    page = page.replace(b"<title>", b"<title>" + named, 1)
    return page.replace(b"<main>\n<h1>", b"<main>\n" + _WAY_BACK + b"<h1>" + named, 1)
