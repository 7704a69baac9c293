"""Running suites, and the other things that the basic commands do."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from mdbench.core.arrays import digest
from mdbench.core.component import Guard
from mdbench.core.dataset import Data
from mdbench.core.sources import fetch_all, user_cache
from mdbench.core.text import file_name
from mdbench.errors import InputError, MdbenchError, describe
from mdbench.host.fingerprint import HOST, file_digest
from mdbench.host.registry import KINDS, Registry, summary_of
from mdbench.results.output import OutputFolder
from mdbench.runner.isolation import guarding
from mdbench.runner.kept_scores import KeptScores
from mdbench.runner.ledger import Ledger
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.local import run_locally
from mdbench.runner.manifest import make_manifest
from mdbench.runner.plan import make_plan
from mdbench.runner.store import Store
from mdbench.suite.components import Builder, Entry
from mdbench.suite.read import Suite, SuiteSource, read_suite

if TYPE_CHECKING:
    import pandas as pd

    from mdbench.results.results import Results

Folder = Path | str | None
_MAIN_FILES = ("results.csv", "manifest.json", "report.md", "report.html")


def run(
    file: SuiteSource | Suite = "benchmarks.yaml",
    suite: str | None = None,
    out: Folder = None,
    cache: Folder = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Results:
    """Run a suite, computing only the fits that `cache` lacks.

    `file` is a suite file, or one suite as a dict. With `out`, the tables, reports and analyses
    are written there. A failed cell raises nothing: see `Results.failed`.
    """
    from mdbench.results.summarize import summarize

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    resolved = file if isinstance(file, Suite) else read_suite(file, suite)
    warn_of_broken(resolved.registry)
    if out is not None:
        OutputFolder(out).check(_MAIN_FILES)
    store = _store(cache)
    with guarding(resolved) as guard:
        ledger = Ledger(make_plan(resolved, guard), store)
        manifest = make_manifest(ledger.plan)
        if ledger.pending:
            _compute(ledger, jobs, scheduler, progress)
        names = {label: loaded.data.diseases for label, loaded in ledger.plan.datasets.items()}
        results = summarize(ledger.cells(), resolved.metrics, manifest, names, guard)
        if out is not None:
            folder = OutputFolder(out)
            folder.write(_with_reports(results, store))
            folder.write(KeptScores(ledger.plan, store), owner="scores")
            folder.write(_analyses(resolved, guard), owner="analyses")
    return results


def dry_run(
    file: SuiteSource | Suite = "benchmarks.yaml", suite: str | None = None, cache: Folder = None
) -> pd.DataFrame:
    """A row for each pairing: its splits, how many are stored, and why it would be skipped.

    `to_fit` counts a fit that several pairings share once.
    """
    import pandas as pd

    resolved = file if isinstance(file, Suite) else read_suite(file, suite)
    warn_of_broken(resolved.registry)
    with guarding(resolved) as guard:
        ledger = Ledger(make_plan(resolved, guard), _store(cache))
    waiting = {fit.key for fit in ledger.pending}
    rows = []
    for pairing in ledger.plan.pairings:
        cell, keys = pairing.cell, {fit.key for fit in pairing.fits.values()}
        counts = len(pairing.fits), len(keys & ledger.records.keys()), len(keys & waiting)
        labels = cell.dataset, cell.similarity, cell.model, cell.protocol
        rows.append((*labels, *counts, cell.status, cell.reason or cell.note))
        waiting -= keys
    columns = "dataset similarity model protocol splits stored to_fit status reason"
    return pd.DataFrame(rows, columns=columns.split())


def redraw(folder: Path | str) -> Results:
    """Draw the reports of a finished run again, from the results stored in `folder`."""
    from mdbench.report.render import draw_figures, render_pages
    from mdbench.results.results import Results

    results = Results.open(folder)
    figures = draw_figures(results)
    OutputFolder(folder).write(figures | render_pages(results, figures), remove_others=False)
    return results


def load(dataset: Entry, plugins: Iterable[Path | str] = ()) -> Data:
    """A dataset's names and known pairs."""
    return _open(dataset, plugins).data


def fetch(dataset: Entry, plugins: Iterable[Path | str] = ()) -> pd.DataFrame:
    """Make sure that a dataset's files, side data included, are at hand and unaltered."""
    import pandas as pd

    loaded = _open(dataset, plugins)
    side_files = (file for side in loaded.available.values() for file in side.files)
    fetched = fetch_all([*loaded.dataset.files(), *side_files])
    rows = [(str(path), source.sha256, source.credit) for source, path in fetched.items()]
    return pd.DataFrame(rows, columns=["path", "sha256", "credit"])


def list_components(plugins: Iterable[Path | str] = ()) -> pd.DataFrame:
    """Every component on offer."""
    import pandas as pd

    registry = Registry(plugins)
    warn_of_broken(registry)
    rows = [
        (kind, name, summary_of(component), registry.origins[component])
        for kind in KINDS
        for name, component in registry.classes(kind).items()
    ]
    return pd.DataFrame(rows, columns=["kind", "name", "summary", "plugin"])


def warn_of_broken(registry: Registry) -> None:
    for origin, reason in registry.broken.items():
        message = f"Warning: plugin {origin} did not load and is left out: {reason}"
        Console(stderr=True).print(message, markup=False, highlight=False, soft_wrap=True)


def _open(dataset: Entry, plugins: Iterable[Path | str]) -> LoadedDataset:
    return LoadedDataset(Builder(Registry(plugins), Path.cwd()).build("dataset", dataset))


def _store(cache: Folder) -> Store:
    return Store(user_cache() if cache is None else Path(cache))


def _compute(ledger: Ledger, jobs: int | None, scheduler: str | None, progress: bool) -> None:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not progress) as bar:
        task = bar.add_task("Fitting", total=len(ledger.pending))
        ledger.advance = lambda: bar.advance(task)
        if scheduler:
            from mdbench.runner.cluster import run_on_cluster

            run_on_cluster(ledger, scheduler)
        else:
            run_locally(ledger, jobs)


def _with_reports(results: Results, store: Store) -> dict[str, bytes]:
    from mdbench.report.render import draw_figures, render_pages

    tables = results.files()
    drawn_from = [tables[name] for name in tables if name.endswith(".csv") and "times" not in name]
    key = digest(*drawn_from, [file_digest(HOST / part) for part in ("report", "drawing")])
    figures = store.files(key, lambda: draw_figures(results))
    return tables | figures | render_pages(results, figures)


def _analyses(suite: Suite, guard: Guard) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for label, analysis in suite.analyses.items():
        try:
            made = guard(analysis, partial(analysis.run, suite.seed))
        except Exception as error:
            kind = InputError if isinstance(error, InputError) else MdbenchError
            raise kind(f"Analysis '{label}' failed: {describe(error)}") from error
        files |= {f"analyses/{file_name(label)}/{name}": made[name] for name in made}
    return files
