"""Taking a suite's own files to a machine that does not share its disk."""

import ast
import hashlib
import importlib.util
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from mdbench.core.component import nested
from mdbench.errors import InputError
from mdbench.host.fingerprint import Fingerprints, file_digest, files_in, module_file
from mdbench.runner import fitting
from mdbench.runner.jobs import Done, Job, Setup
from mdbench.runner.ledger import edited_in_mid_run
from mdbench.runner.provenance import Inputs

Bundle = dict[Path, tuple[bytes, int]]
"""Each file's content and permissions, by its path on the machine that runs the suite."""
_DATA_SUFFIXES = (".tsv", ".csv", ".json")


def pack_files(plugins: Iterable[Path], setups: Iterable[Setup]) -> Bundle:
    """The plugin files, the modules that they import from beside them, and declared files."""
    paths = {file for plugin in plugins for file in _with_imports(plugin)}
    declared = {path: planned for setup in setups for path, planned in setup.files.items()}
    for path in declared:
        paths.update(files_in(path) if path.is_dir() else [path])
    bundle = {path: (path.read_bytes(), path.stat().st_mode) for path in paths}
    for path, planned in declared.items():
        if file_digest(path) != planned:
            raise edited_in_mid_run(path)
    return bundle


def inputs_of(bundle: Bundle) -> Inputs:
    """What is known here of what a plugin reads there."""
    files = {
        str(path): hashlib.sha256(content).hexdigest() for path, (content, _) in bundle.items()
    }
    return Inputs({"file": files}, unseen="it was fitted on a cluster")


def mirrored(root: Path, path: Path) -> Path:
    return root.joinpath(*path.resolve().parts[1:])


def unpack_files(bundle: Bundle, root: Path) -> None:
    for path, (content, mode) in bundle.items():
        copy = mirrored(root, path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        copy.chmod(mode | 0o600)


def code_of(setup: Setup, fingerprints: Fingerprints) -> list[str]:
    """The code that a worker must have for itself. Any other travels with the job."""
    kinds = (type(each) for each in nested(setup.components))
    return [
        fingerprints.built_in,
        *(fingerprints.code(kind) for kind in kinds if module_file(kind)),
    ]


_fingerprints_here = Fingerprints()


def do_with_copies(pickled: bytes, root: Path, has_gpu: bool) -> Done:
    """Do a job with the copies under `root`, if this machine's code is the suite's."""
    job: Job
    job, code = pickle.loads(pickled)
    setup, move = job[0].setup, partial(_relocated, root)
    if code != code_of(setup, _fingerprints_here):
        raise InputError(
            f"A cluster worker would run {setup.model.name} with other code or library "
            "versions than this machine has. Install the same packages on both."
        )
    access = setup.access
    if recipe := access.recipe:
        recipe = replace(
            recipe, mirna=recipe.mirna.changing(move), disease=recipe.disease.changing(move)
        )
    setup = replace(setup, model=move(setup.model), access=replace(access, recipe=recipe))
    if not has_gpu:
        setup = replace(setup, device=replace(setup.device, name="cpu"))
    return fitting.do([replace(task, setup=setup) for task in job])


def _relocated(root: Path, value: Any) -> Any:
    if isinstance(value, BaseModel):
        moved = {name: _relocated(root, each) for name, each in value}
        return value.model_copy(update={k: v for k, v in moved.items() if v != getattr(value, k)})
    if type(value) in (tuple, list):
        return type(value)(_relocated(root, each) for each in value)
    if isinstance(value, Path) and (copy := mirrored(root, value)).exists():
        return copy
    return value


def _with_imports(plugin: Path) -> set[Path]:
    """A plugin file, the modules of its folder that it names, and their packages' tables."""
    root, waiting, found = plugin.parent, [plugin], set[Path]()
    while waiting:
        if (file := waiting.pop()) in found or not file.is_file():
            continue
        found.add(file)
        package = ".".join(file.parent.relative_to(root).parts)
        if package:
            found |= {each for each in file.parent.iterdir() if each.suffix in _DATA_SUFFIXES}
        for name in _imported(file, package):
            module = root
            for part in name.split("."):
                module /= part
                waiting += [module / "__init__.py", module.parent / f"{part}.py"]
    return found


def _imported(file: Path, package: str) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:  # The fit that imports it will say so.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
