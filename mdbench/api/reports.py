"""Writing the reports of a run, or of its stored results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mdbench.api.catalogue import warn_of_broken
from mdbench.core.board import BOARD
from mdbench.core.component import Guard
from mdbench.core.fitted import checked_files
from mdbench.core.settings import Settings
from mdbench.core.stored_results import STORED
from mdbench.errors import InputError, MdbenchError, contained, raise_together
from mdbench.host.guard import guarding
from mdbench.host.registry import Registry
from mdbench.results.output import OutputFolder
from mdbench.suite.joining import SHIPPED, FinishedRun, folder_of

if TYPE_CHECKING:
    from mdbench.report.selection import Spread
    from mdbench.results.results import Results

# Before 0.3.0, figures and LaTeX stood beside the pages.
_DRAWN = ("paper/", "tables/", "figures/", "methods.tex", "report.tex", "references.bib")


def report_files(
    registry: Registry,
    results: Results,
    figures: Mapping[str, bytes],
    guard: Guard,
    others: Iterable[str],
) -> tuple[dict[str, bytes], dict[str, MdbenchError]]:
    """The files of the reports that succeed, and the errors of the rest.

    `others` has the names of the run's tables, which no report may take.
    """
    files: dict[str, bytes] = {}
    failures: dict[str, MdbenchError] = {}
    taken = {name.casefold() for name in (*others, STORED, BOARD, *figures)}
    for report in registry.one_of_each("report"):
        try:
            made = checked_files(guard(report, partial(report.render, results, figures)))
            if clash := next((name for name in made if name.casefold() in taken), None):
                raise MdbenchError(f"The run has a file '{clash}' already. Choose another name.")
        except (Exception, SystemExit) as error:
            failures[f"report {report.name}"] = contained(error, f"Report '{report.name}' failed: ")
        else:
            files |= made
            taken.update(map(str.casefold, made))
    return files, failures


def redraw(
    folder: Path | str | Sequence[Path | str],
    methods: Sequence[str] = (),
    rename: Mapping[str, str] | None = None,
    folds: bool = False,
    out: Path | str | None = None,
    plugins: Iterable[Path | str] = (),
    metrics: Sequence[str] = (),
    spread: Spread = "sd",
) -> Results:
    """Draw the reports of a finished run again, from the results stored in `folder`.

    `methods` and `metrics` are those to show, in their order. `rename` has new names for methods,
    datasets, protocols and metrics, by label. `spread` is what LaTeX tables give beside a mean:
    "sd", "interval" or "none". `folds` adds each method's curves on every fold. The files go into
    `out`, or else into `folder`. `plugins` are Python files with more reports. A list of folders is
    merged into `out`, as if their methods had been in one run.
    """
    from mdbench.report.figures.render import draw_figures, draw_folds
    from mdbench.report.selection import selected
    from mdbench.results.results import Results

    names = [folder] if isinstance(folder, Path | str) else list(folder)
    if not names:
        raise InputError("Name the --out folder of a run.")
    source, *others = sources = [folder_of(name, Path()) for name in names]
    if out is None and (others or source.parent == SHIPPED):
        raise InputError("Give --out, a folder for the report.")
    target = source if out is None else Path(out)
    in_place = not others and target.resolve() == source.resolve()
    if not in_place and (target / STORED).exists() and not (others and _is_merger(target, sources)):
        raise InputError(f"{target} holds another run. Choose a folder of its own for --out.")
    results = _merged(sources) if others else Results.open(source)
    if spread not in ("sd", "interval", "none"):
        raise InputError(f"spread is {spread!r}. Choose from: sd, interval, none.")
    methods, metrics = ([each] if isinstance(each, str) else each for each in (methods, metrics))
    named = selected(results, methods, rename or {}, metrics, spread)
    figures = draw_folds(named) if folds else {}
    figures |= draw_figures(named)
    # The page links to the CSV files. Existing ones are left alone, and none is renamed.
    tables = linked = results.files() if others else results.tables_and_manifest()
    if in_place:
        linked = {name: content for name, content in linked.items() if not (source / name).exists()}
    elif not others:
        pages = (path for path in source.glob("analyses/**/*") if path.is_file())
        linked |= {path.relative_to(source).as_posix(): path.read_bytes() for path in pages}
    registry = Registry(plugins)
    warn_of_broken(registry)
    with guarding(Settings()) as guard:
        reports, failures = report_files(registry, named, figures, guard, tables)
    with (output := OutputFolder(target)).locked():
        if in_place and Results.open(source).to_json() != results.to_json():
            raise MdbenchError(f"Another run has just written to {source}. Draw it again.")
        output.write(linked | figures | reports, replacing=_DRAWN)
    raise_together(failures.values(), f" The other reports are in {target}.")
    return results


def _merged(folders: Sequence[Path]) -> Results:
    from mdbench.results.merging import merged

    return merged([FinishedRun.open(folder, Path()) for folder in folders])


def _is_merger(target: Path, sources: Sequence[Path]) -> bool:
    """Whether `target` holds only copies of other runs' figures, and so may be replaced."""
    from mdbench.results.results import Results

    is_source = any(target.resolve() == each.resolve() for each in sources)
    return not is_source and Results.open(target).measured_here.empty
