"""Taking a suite's own files to a machine that does not share its disk."""

import pickle
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from mdbench.core.component import declared_paths, nested
from mdbench.core.sources import files_in
from mdbench.errors import InputError
from mdbench.host import plugin_files
from mdbench.host.fingerprint import Fingerprints, module_file
from mdbench.runner import worker
from mdbench.runner.task import Setup, Task

Bundle = dict[Path, tuple[bytes, int]]
"""Each file's content and permissions, by its path on the machine that runs the suite."""


def pack_files(plugins: Iterable[Path], setups: Collection[Setup]) -> Bundle:
    """The plugin files, the modules that they import from beside them, and declared files."""
    paths = {file for plugin in plugins for file in plugin_files.with_imports(plugin)}
    declared = {file for setup in setups for file in declared_paths(setup.components)}
    for path in declared:
        paths.update(files_in(path) if path.is_dir() else [path])
    bundle = {path: (path.read_bytes(), path.stat().st_mode) for path in paths}
    if failure := next(filter(None, (setup.edited() for setup in setups)), None):
        raise failure
    return bundle


def mirrored(root: Path, path: Path) -> Path:
    return root.joinpath(*path.resolve().parts[1:])


def unpack_files(bundle: Bundle, root: Path) -> None:
    for path, (content, mode) in bundle.items():
        copy = mirrored(root, path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        copy.chmod(mode | 0o600)


def code_of(setup: Setup, fingerprints: Fingerprints) -> list[str]:
    """The code that a worker must have for itself. Any other travels with the task."""
    kinds = (type(each) for each in nested(setup.components))
    return [
        fingerprints.built_in,
        *(fingerprints.code(kind) for kind in kinds if module_file(kind)),
    ]


_fingerprints_here = Fingerprints()


def fit_with_copies(pickled: bytes, root: Path, has_gpu: bool) -> worker.Result:
    """Fit with the copies under `root`, if this machine's code is the suite's."""
    tasks: list[Task]
    tasks, code = pickle.loads(pickled)
    setup, move = tasks[0].setup, partial(_relocated, root)
    if code != code_of(setup, _fingerprints_here):
        raise InputError(
            f"A cluster worker would run {setup.model.name} with other code or library "
            "versions than this machine has. Install the same packages on both."
        )
    if recipe := setup.recipe:
        mirna, disease = recipe.mirna.changing(move), recipe.disease.changing(move)
        recipe = replace(recipe, mirna=mirna, disease=disease)
    device = setup.device if has_gpu else replace(setup.device, name="cpu")
    setup = replace(setup, model=move(setup.model), recipe=recipe, device=device)
    return worker.fit([replace(task, setup=setup) for task in tasks])


def _relocated(root: Path, value: Any) -> Any:
    if isinstance(value, BaseModel):
        moved = {name: _relocated(root, each) for name, each in value}
        return value.model_copy(update={k: v for k, v in moved.items() if v != getattr(value, k)})
    if type(value) in (tuple, list):
        return type(value)(_relocated(root, each) for each in value)
    if isinstance(value, Path) and (copy := mirrored(root, value)).exists():
        return copy
    return value
