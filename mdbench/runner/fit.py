"""The one way to fit. Runs, `predict`, analyses and `mdbench.fit` all come through here."""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from mdbench.core.arrays import Mask
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model
from mdbench.core.recipe import Recipe
from mdbench.core.settings import Settings
from mdbench.errors import InputError, Skip, contained
from mdbench.host.fingerprint import Fingerprints
from mdbench.runner.devices import Devices
from mdbench.runner.jobs import Job, Task, Untested, make_setup, shipments
from mdbench.runner.ledger import Ledger
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.local import do_here, do_locally
from mdbench.runner.view import untested_cut


def fit_all(
    cells: Sequence[Sequence[Task]], datasets: Mapping[str, LoadedDataset], settings: Settings
) -> Ledger:
    """Take from the store what still holds, and fit the rest, contained and within the limit."""
    ledger = Ledger(cells, settings)
    ledger.discard_stale()
    _do(ledger.missing(), datasets, ledger, settings)
    return ledger


def fit_one(
    loaded: LoadedDataset,
    model: Model,
    recipe: Recipe,
    known: Mask,
    seed: int,
    settings: Settings,
    whole_papers: bool,
) -> Fitted:
    """`model` on the pairs `known`, with no test. A failure is raised.

    `whole_papers` says that no gap in a paper's table would tell of a pair left out of `known`.
    """
    cut, papers = untested_cut(loaded.data, whole_papers)
    dataset, label = loaded.dataset.default_label, model.default_label
    try:
        setup = make_setup(
            Fingerprints(), Devices(settings), dataset, loaded, model, recipe, seed, cut, keep=True
        )
    except Skip as reason:
        raise unusable(model, reason) from None
    task = Task(setup, Untested(known, papers), label)
    ledger = fit_all([[task]], {dataset: loaded}, settings)
    if isinstance(error := ledger.error(0), Skip):
        raise unusable(model, error)
    if error:
        failure = contained(error, f"Model '{label}' failed: ")
        raise failure
    fitted = ledger.fitted(task)
    assert fitted
    fitted.about |= {"dataset": dataset, "recipe": recipe.label, "note": setup.access.note}
    return fitted


def unusable(model: Model, reason: Skip) -> InputError:
    return InputError(
        f"Model '{model.default_label}' cannot be used here: {str(reason).rstrip('.')}. "
        "Choose another model."
    )


def _do(
    jobs: list[Job],
    datasets: Mapping[str, LoadedDataset],
    ledger: Ledger,
    settings: Settings,
) -> None:
    if not jobs:
        return
    do = do_here if settings.debug else do_locally
    if settings.scheduler:
        from mdbench.runner.cluster import do_on_cluster

        do = do_on_cluster
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = settings.debug or not settings.progress
    with Progress(*columns, console=Console(stderr=True), disable=hidden) as bar:
        row = bar.add_task("Fitting", total=len(jobs))
        ledger.advance = lambda: bar.advance(row)
        do(jobs, shipments(jobs, datasets), ledger, settings)
