"""What a plugin's fits were seen to read, and whether that still stands."""

import hashlib
import importlib
import json
import os
import stat
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from importlib.machinery import PathFinder, all_suffixes
from pathlib import Path

from mdbench.host import gpus, plugin_files
from mdbench.host.reads import stamp_of, start_recording, unrecorded

_ABSENT, _FOLDER, _DEVICE = "absent", "a folder", "no plain file"
# These two equal nothing that can be observed, so such a fit is never reused.
_REWRITTEN, _CHANGED = "written by the fit", "changed while it was read"
_SETTLED_NANOSECONDS = 2_000_000_000
"""A file this old cannot change again within one tick of any file system's clock."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a worker had read when a fit ended. Earlier fits count, as it may have kept them."""

    facts: dict[str, dict[str, str]] = field(default_factory=dict)
    """What was observed of each file, folder, package, module and variable."""
    stamps: dict[str, Sequence[int]] = field(default_factory=dict)
    """A file that still has its stamp need not be read again."""
    unseen: str = ""
    """Why a fit may have read more than this, if it may."""

    @cached_property
    def text(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True).encode()

    @cached_property
    def digest(self) -> str:
        return _sha256(self.text)


class Observer:
    """The world as a worker with this environment sees it."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self.search_path = environment["PYTHONPATH"].split(os.pathsep)
        self._observed: dict[tuple[str, str], str] = {}
        importlib.invalidate_caches()

    def observe(self, kind: str, subject: str) -> str:
        """As it was when this was first asked."""
        if (kind, subject) not in self._observed:
            try:
                self._observed[kind, subject] = getattr(self, f"_{kind}")(subject)
            except (OSError, ValueError):
                self._observed[kind, subject] = _ABSENT
        return self._observed[kind, subject]

    def difference(self, inputs: Inputs, moved: Mapping[str, str]) -> str:
        """The first thing that is not as it was, or "". `moved` has each folder's new path."""

        def now(text: str) -> str:
            for old, new in moved.items():
                if f"{text}{os.sep}".startswith(f"{old}{os.sep}"):
                    return new + text.removeprefix(old)
            return text

        for kind, facts in inputs.facts.items():
            for subject, then in facts.items():
                stamp = inputs.stamps.get(subject) if kind == "file" else None
                if stamp and tuple(stamp) == stamp_of(now(subject)):
                    continue
                if self.observe(kind, now(subject)) != now(then):
                    name = "environment variable" if kind == "variable" else kind
                    how = "is rewritten by each run" if then == _REWRITTEN else "has changed"
                    return f"the {name} {now(subject)} {how}"
        return ""

    def _file(self, path: str) -> str:
        if other := _other_than_file(stamp_of(path)):
            return other
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _folder(self, path: str) -> str:
        return _listing(each.name for each in Path(path).iterdir() if each.name != "__pycache__")

    def _package(self, path: str) -> str:
        suffixes = tuple(all_suffixes())
        return _listing(each.name for each in Path(path).iterdir() if each.name.endswith(suffixes))

    def _module(self, name: str) -> str:
        """Where an import would find it."""
        for finder in sys.meta_path:
            if spec := finder.find_spec(name, self.search_path if finder is PathFinder else None):
                return spec.origin or next(iter(spec.submodule_search_locations or ()), "")
        return _ABSENT

    def _variable(self, name: str) -> str:
        # A digest, since it may be a secret.
        value = self._environment.get(name)
        return _ABSENT if value is None else _sha256(os.fsencode(value))


class Witness:
    """Watches a worker from before its first plugin is imported."""

    def __init__(self) -> None:
        self._observer = Observer(dict(os.environ))
        self._inputs = Inputs()
        self._reads = start_recording()

    def inputs(self) -> Inputs:
        reads, observer = self._reads, self._observer
        modules = {name for name in reads.imports if not name.startswith(plugin_files.PREFIX)}
        subjects = {
            "folder": reads.listed,
            "package": reads.searched - set(observer.search_path),
            "module": modules - sys.stdlib_module_names,
            "variable": reads.variables - set(gpus.VARIABLES),
        }
        files, stamps = dict(self._inputs.facts.get("file", {})), dict(self._inputs.stamps)
        with unrecorded():
            os.chdir(reads.home)
            facts = {
                kind: {subject: observer.observe(kind, subject) for subject in list(found)}
                for kind, found in subjects.items()
            }
            while reads.touched:
                path = reads.touched.pop()
                files[path], stamp = self._content(path), reads.paths[path]
                stamps.pop(path, None)
                settled = stamp and time.time_ns() - max(stamp[2:]) > _SETTLED_NANOSECONDS
                if stamp and settled and _is_digest(files[path]):
                    stamps[path] = stamp
        self._inputs = Inputs({"file": files, **facts}, stamps, reads.unseen)
        return self._inputs

    def _content(self, path: str) -> str:
        then = self._reads.paths[path]
        if other := _other_than_file(then):
            return other
        if path in self._reads.written:
            return _REWRITTEN
        content = self._observer.observe("file", path)
        return content if stamp_of(path) == then else _CHANGED


_witness: Witness | None = None


def watch() -> None:
    """Begin to watch this worker."""
    global _witness
    _witness = Witness()


def witnessed() -> Inputs | None:
    return _witness.inputs() if _witness else None


def edited_meanwhile(several: Iterable[Inputs]) -> str:
    """A file that was not the same for all of these fits, or ""."""
    contents: dict[str, str] = {}
    for inputs in several:
        for path, content in inputs.facts.get("file", {}).items():
            # Another process of the fit's own may write data, but hardly code.
            if inputs.unseen and not path.endswith(".py"):
                continue
            if content == _CHANGED:
                return path
            if _is_digest(content) and contents.setdefault(path, content) != content:
                return path
    return ""


def _other_than_file(stamp: Sequence[int] | None) -> str:
    if stamp is None:
        return _ABSENT
    if stat.S_ISREG(stamp[0]):
        return ""
    return _FOLDER if stat.S_ISDIR(stamp[0]) else _DEVICE


def _is_digest(content: str) -> bool:
    return content not in (_ABSENT, _FOLDER, _DEVICE, _REWRITTEN, _CHANGED)


def _listing(names: Iterable[str]) -> str:
    return _sha256(json.dumps(sorted(names)).encode())


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
