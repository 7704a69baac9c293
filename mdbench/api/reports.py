"""Writing the reports of a run, or of its stored results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mdbench.api.catalogue import warn_of_broken
from mdbench.core.component import Guard
from mdbench.core.fitted import checked_files
from mdbench.core.settings import Settings
from mdbench.errors import InputError, MdbenchError, contained, raise_together
from mdbench.host.guard import guarding
from mdbench.host.registry import Registry
from mdbench.results.output import OutputFolder

if TYPE_CHECKING:
    from mdbench.report.selection import Spread
    from mdbench.results.results import Results

# Before 0.3.0, figures and LaTeX stood beside the pages.
_DRAWN = ("paper/", "tables/", "figures/", "methods.tex", "report.tex", "references.bib")


def report_files(
    registry: Registry, results: Results, figures: Mapping[str, bytes], guard: Guard
) -> tuple[dict[str, bytes], dict[str, MdbenchError]]:
    """The files of the reports that succeed, and the errors of the others."""
    files: dict[str, bytes] = {}
    failures: dict[str, MdbenchError] = {}
    taken = {name.casefold() for name in (*results.files(), *figures)}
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
    folder: Path | str,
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
    `out`, or else into `folder`. `plugins` are Python files with more reports.
    """
    from mdbench.report.figures.render import draw_figures, draw_folds
    from mdbench.report.selection import selected
    from mdbench.results.results import STORED, Results

    results, source = Results.open(folder), Path(folder)
    target = source if out is None else Path(out)
    in_place = target.resolve() == source.resolve()
    if not in_place and (target / STORED).exists():
        raise InputError(f"{target} holds another run. Choose a folder of its own for --out.")
    if spread not in ("sd", "interval", "none"):
        raise InputError(f"spread is {spread!r}. Choose from: sd, interval, none.")
    methods, metrics = ([each] if isinstance(each, str) else each for each in (methods, metrics))
    named = selected(results, methods, rename or {}, metrics, spread)
    figures = draw_folds(named) if folds else {}
    figures |= draw_figures(named)
    # The page links to the CSV files. Existing ones are left alone, and none is renamed.
    linked = {name: content for name, content in results.files().items() if name != STORED}
    if in_place:
        linked = {name: content for name, content in linked.items() if not (source / name).exists()}
    else:
        pages = (path for path in source.glob("analyses/**/*") if path.is_file())
        linked |= {path.relative_to(source).as_posix(): path.read_bytes() for path in pages}
    registry = Registry(plugins)
    warn_of_broken(registry)
    with guarding(Settings()) as guard:
        reports, failures = report_files(registry, named, figures, guard)
    with (output := OutputFolder(target)).locked():
        if in_place and Results.open(source).to_json() != results.to_json():
            raise MdbenchError(f"Another run has just written to {source}. Draw it again.")
        output.write(linked | figures | reports, replacing=_DRAWN)
    raise_together(failures.values(), f" The other reports are in {target}.")
    return results
