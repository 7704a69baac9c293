"""Running a suite."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdbench.api.catalogue import warn_of_broken
from mdbench.api.reports import report_files
from mdbench.api.run_files import analysis_files, kept_files
from mdbench.core.arrays import digest
from mdbench.core.component import Guard
from mdbench.core.settings import DeviceChoice, Settings, device_setting
from mdbench.core.stored_results import reading
from mdbench.errors import InputError, MdbenchError, contained, raise_together
from mdbench.host.fingerprint import HOST, file_digest, library_version, outside_code
from mdbench.host.guard import guarding
from mdbench.results.output import OutputFolder
from mdbench.runner.cell import Cell
from mdbench.runner.devices import Devices
from mdbench.runner.fit_store import Store
from mdbench.runner.manifest import make_manifest
from mdbench.runner.plan import Plan, make_plan
from mdbench.runner.scheduler import Scheduler
from mdbench.suite.read import Suite, SuiteSource, read_suite

if TYPE_CHECKING:
    import pandas as pd

    from mdbench.results.results import Results

Folder = Path | str | None
LOG = "failures.log"
_MAIN_FILES = ("results.csv", "manifest.json", "report.md", "report.html")


def run(
    file: SuiteSource | Suite = "benchmarks.yaml",
    suite: str | None = None,
    out: Folder = None,
    cache: Folder = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    refit: bool = False,
    debug: bool = False,
    device: DeviceChoice = "auto",
    reuse: bool = False,
) -> Results:
    """Run a suite. Built-in models' fits come from `cache` if it has them.

    `file` is a suite file, or one suite as a dict. With `out`, the tables, reports and analyses
    are written there. `reuse` takes the stored fits of outside code too, `refit` takes none, and
    `debug` fits in this process. `device` is "auto", "cpu", "cuda" or a list of GPUs by number.
    A failed cell raises nothing: see `Results.failed`. A failed analysis or report is raised once
    all else is written.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    if debug and scheduler:
        raise InputError("--debug fits in this process, so it cannot use --scheduler. Drop one.")
    folder = None if out is None else OutputFolder(Path(out).absolute())
    declared, settings = _prepared(file, suite, cache, refit, reuse, device)
    settings = replace(settings, debug=debug, jobs=jobs, scheduler=scheduler, progress=progress)
    if folder:
        if declared.join and declared.join.run.folder.resolve() == folder.path.resolve():
            raise InputError(f"The suite joins {out}, and would replace it. Choose another --out.")
        folder.check(_MAIN_FILES)
    with guarding(settings) as guard:
        plan = make_plan(declared, guard, Devices(settings))
        manifest = make_manifest(plan)
        theirs = _to_join(plan, manifest)
        fits = Scheduler(plan.cells, settings)
        reused, cells, store = fits.run(plan.datasets), fits.cells(), fits.store
        pages, failures = _analyses(declared, guard) if folder else ({}, {})
        manifest["analyses"] = [label for label in declared.analyses if label not in failures]
        results = _measured(plan, cells, manifest, guard, None if refit or debug else store)
        results = _with_board(replace(results, fits=reused), plan, theirs)
        if not folder:
            return results
        files = results.files()
        figures = _figures(results, files, store, refit)
        reports, unwritten = report_files(declared.registry, results, figures, guard, files)
    failures = {f"analysis {label}": error for label, error in failures.items()} | unwritten
    traces = {cell.title: cell.trace for cell in cells if cell.listed}
    traces |= {title: error.trace for title, error in failures.items()}
    files |= figures | reports | _log(traces)
    with folder.locked():
        if not folder.holds("results.csv", files["results.csv"]):
            # The figures have changed, so the verdicts of an earlier `check` are removed.
            folder.write({}, owner="check")
        folder.write(files)
        folder.write_lazily(partial(kept_files, plan, fits), owner="scores")
        folder.write(pages, owner="analyses")
    raise_together(failures.values(), f" The rest of the run is in {out}.")
    return results


def dry_run(
    file: SuiteSource | Suite = "benchmarks.yaml",
    suite: str | None = None,
    cache: Folder = None,
    refit: bool = False,
    device: DeviceChoice = "auto",
    reuse: bool = False,
) -> pd.DataFrame:
    """A row for each pairing: its splits, how many are stored, and why it would be skipped.

    `to_fit` counts a fit that several pairings share once. An analysis that cannot run is raised.
    """
    import pandas as pd

    declared, settings = _prepared(file, suite, cache, refit, reuse, device)
    with guarding(settings) as guard:
        plan = make_plan(declared, guard, Devices(settings))
        _to_join(plan, make_manifest(plan))
        raise_together(_analyses(declared, guard, only_check=True)[1].values())
    scheduler = Scheduler(plan.cells, settings)
    to_fit, rows = {tasks[0].fit_key for tasks in scheduler.missing}, []
    for cell in plan.cells:
        fits = {task.fit_key for task in cell.all_tasks}
        stored = sum(
            all(each.tasks[split].key in scheduler.done for each in cell.by_seed)
            for split in cell.tasks
        )
        labels = cell.dataset, cell.similarity, cell.model, cell.protocol
        counts = len(cell.tasks), stored, len(fits & to_fit)
        if cell.listed or fits & to_fit:
            rows.append((*labels, *counts, cell.status, cell.reason or cell.note))
        to_fit -= fits
    columns = "dataset similarity model protocol splits stored to_fit status reason"
    return pd.DataFrame(rows, columns=columns.split())


def _prepared(
    file: SuiteSource | Suite,
    suite: str | None,
    cache: Folder,
    refit: bool,
    reuse: bool,
    device: DeviceChoice,
) -> tuple[Suite, Settings]:
    if refit and reuse:
        raise InputError("--refit and --reuse contradict each other. Drop one.")
    store = None if cache is None else Path(cache).absolute()
    declared = read_suite(file, suite)
    warn_of_broken(declared.registry)
    return declared, Settings(
        store, declared.time_limit, refit, reuse, device=device_setting(device)
    )


def _to_join(plan: Plan, manifest: Mapping[str, Any]) -> Results | None:
    """What the suite takes of other results. A mismatch is refused before anything is fitted."""
    if not (join := plan.suite.join):
        return None
    from mdbench.results.joinable import require_same_test
    from mdbench.results.merging import chosen

    with reading(join.run.folder):
        theirs = chosen(join, manifest)
        require_same_test(theirs, manifest, plan.folds, (str(join.run.folder), "this run"))
    return theirs


def _with_board(results: Results, plan: Plan, theirs: Results | None) -> Results:
    from mdbench.results.merging import joined

    assert results.board
    results = replace(results, board=results.board.model_copy(update={"folds": plan.folds}))
    if not (plan.suite.join and theirs):
        return results
    with reading(folder := plan.suite.join.run.folder):
        return joined(theirs, results, str(folder))


def _measured(
    plan: Plan, cells: Sequence[Cell], manifest: dict[str, Any], guard: Guard, store: Store | None
) -> Results:
    from mdbench.results.remembering import remembered
    from mdbench.results.summarize import MATCHED, summarize

    metrics, names = plan.suite.metrics, plan.disease_names()
    matched = plan.suite.builder.build("metric", MATCHED)
    measure = partial(summarize, cells, metrics, manifest, names, guard, matched)
    # What a plugin's metric reads is unknown, so it measures anew.
    if store is None or outside_code(*metrics.values(), matched):
        return measure()
    keys = [(label, plan.fingerprints.component(metric)) for label, metric in metrics.items()]
    return remembered(store, cells, manifest, [keys, *names.items()], measure)


def _figures(
    results: Results, tables: Mapping[str, bytes], store: Store, refit: bool
) -> dict[str, bytes]:
    """Drawing is a third of a rerun or more, so the figures are kept in the store."""
    from mdbench.report.figures.render import draw_figures

    drawn_from = [tables[name] for name in tables if name.endswith(".csv") and "times" not in name]
    named = [
        results.manifest[part]
        for part in ("focus", "descriptions", "resolved", "data", "protocol_grids")
    ]
    code = [file_digest(HOST / part) for part in ("report", "drawing")]
    key = digest(*drawn_from, named, code, library_version("matplotlib"))
    return store.derived(key, lambda: draw_figures(results), afresh=refit)


def _analyses(
    suite: Suite, guard: Guard, only_check: bool = False
) -> tuple[dict[str, bytes], dict[str, MdbenchError]]:
    """The files of the analyses that succeed, and the errors of the others by label."""
    files: dict[str, bytes] = {}
    failures: dict[str, MdbenchError] = {}
    for label, analysis in suite.analyses.items():
        try:
            if only_check:
                guard(analysis, analysis.check)
            else:
                made = guard(analysis, partial(analysis.run, suite.seed))
                files |= analysis_files(made, label)
        except (Exception, SystemExit) as error:
            failures[label] = contained(error, f"Analysis '{label}' failed: ")
    return files, failures


def _log(traces: Mapping[str, str]) -> dict[str, bytes]:
    text = "".join(f"== {title}\n{trace}\n" for title, trace in traces.items() if trace)
    return {LOG: text.encode(errors="replace")} if text else {}
