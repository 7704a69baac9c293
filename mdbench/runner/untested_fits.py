"""Fits that no test follows, for `predict`, analyses and `mdbench.fit`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mdbench.core.arrays import Mask
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model
from mdbench.core.recipe import Recipe
from mdbench.core.settings import Settings
from mdbench.errors import InputError, MdbenchError, Skip, contained
from mdbench.host.fingerprint import Fingerprints
from mdbench.runner.cell import Cell
from mdbench.runner.devices import Devices
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import untested_split
from mdbench.runner.record import fitted_in
from mdbench.runner.scheduler import Scheduler
from mdbench.runner.task import Task, make_setup


class Request(NamedTuple):
    """`model`, on the pairs `known`."""

    loaded: LoadedDataset
    model: Model
    known: Mask
    whole_papers: bool = True


def fit_all(
    requests: Sequence[Request], recipe: Recipe, seed: int, settings: Settings
) -> list[Fitted | MdbenchError]:
    """Side by side. Each gives its fit, or why it has none."""
    labels = {each.loaded: f"dataset {number}" for number, each in enumerate(requests)}
    fingerprints, devices, cells = Fingerprints(), Devices(settings), []
    for loaded, model, known, whole_papers in requests:
        split = untested_split(loaded.data, known, whole_papers)
        try:
            setup = make_setup(labels[loaded], loaded, model, recipe)
        except Skip as reason:
            raise unusable(model, reason) from None
        setup = replace(setup, seed=seed, cut=split.untested_cut, keep=True)
        task = Task(setup.keyed(loaded, fingerprints, devices), split, model.default_label)
        dataset = loaded.dataset.default_label
        cells.append(Cell(dataset, recipe.label, task.label, "", tasks={"": task}))
    scheduler = Scheduler(cells, settings)
    scheduler.run({label: loaded for loaded, label in labels.items()})
    return [_outcome(scheduler, cell) for cell in cells]


def fit_one(request: Request, recipe: Recipe, seed: int, settings: Settings) -> Fitted:
    (outcome,) = fit_all([request], recipe, seed, settings)
    if isinstance(outcome, MdbenchError):
        raise outcome
    return outcome


def _outcome(scheduler: Scheduler, cell: Cell) -> Fitted | MdbenchError:
    task = cell.tasks[""]
    if isinstance(error := scheduler.errors.get(cell), Skip):
        return unusable(task.setup.model, error)
    if error:
        return contained(error, f"Model '{cell.model}' failed: ")
    fitted = fitted_in(scheduler.content(task))
    assert fitted
    fitted.about |= {"dataset": cell.dataset, "recipe": cell.similarity, "note": task.setup.note}
    return fitted


def unusable(model: Model, reason: Skip) -> InputError:
    return InputError(
        f"Model '{model.default_label}' cannot be used here: {str(reason).rstrip('.')}. "
        "Choose another model."
    )
