"""Taking a suite's own files to a machine that does not share its disk."""

import pickle
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from mdbench.core.component import Component
from mdbench.errors import InputError
from mdbench.host.fingerprint import Fingerprints, files_in, is_importable
from mdbench.runner import fitting
from mdbench.runner.plan import Fit, Plan, Series
from mdbench.runner.record import Record
from mdbench.runner.view import ingredients_of

Bundle = dict[Path, tuple[bytes, int]]
"""Each file's content and permissions, by its path on the machine that runs the suite."""
_Component = TypeVar("_Component", bound=Component)


def components_of(series: Series) -> list[Component]:
    recipe, tuning = series.access.recipe, series.contender.tuning
    return [
        *series.contender.variants(),
        *(each.similarity for each in (ingredients_of(recipe) if recipe else ())),
        *([tuning.metric] if tuning else []),
    ]


def pack_files(plan: Plan, pending: Iterable[Series]) -> Bundle:
    """The plugin files, the modules that they import from beside them, and declared files."""
    plugins = plan.suite.registry.files
    paths, _ = plan.fingerprints.imported_by(plugins)
    for component in (each for series in pending for each in components_of(series)):
        for file in component.files():
            if isinstance(file, Path):
                paths.update(files_in(file) if file.is_dir() else [file])
    return {path: (path.read_bytes(), path.stat().st_mode) for path in paths}


def mirrored(root: Path, path: Path) -> Path:
    return root.joinpath(*path.resolve().parts[1:])


def unpack_files(bundle: Bundle, root: Path) -> None:
    for path, (content, mode) in bundle.items():
        copy = mirrored(root, path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        copy.chmod(mode | 0o600)


def code_of(series: Series, fingerprints: Fingerprints) -> list[str]:
    imported = filter(is_importable, map(type, components_of(series)))
    return [fingerprints.host, *map(fingerprints.code, imported)]


_fingerprints_here = cache(Fingerprints)


def measure_here(pickled: bytes, root: Path) -> Record:
    """Do a fit with the copies under `root`, if this machine's code is the suite's."""
    fit: Fit
    fit, code = pickle.loads(pickled)
    series, move = fit.series, partial(_relocated, root)
    if code != code_of(series, _fingerprints_here()):
        raise InputError(
            f"A cluster worker would run {series.contender.model.name} with other code or library "
            "versions than this machine has. Install the same packages on both."
        )
    access = series.access
    if recipe := access.recipe:
        sides = recipe.mirna.changing(move), recipe.disease.changing(move)
        access = replace(access, recipe=replace(recipe, mirna=sides[0], disease=sides[1]))
    contender = replace(series.contender, model=move(series.contender.model))
    return fitting.measure(replace(fit, series=replace(series, contender=contender, access=access)))


def _relocated(root: Path, component: _Component) -> _Component:
    def moved(value: object) -> object:
        if isinstance(value, tuple | list):
            return type(value)(map(moved, value))
        if isinstance(value, Path) and (copy := mirrored(root, value)).exists():
            return copy
        return value

    changes = {name: moved(value) for name, value in component if moved(value) != value}
    return component.model_copy(update=changes)
