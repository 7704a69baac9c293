"""The memory and cores that this run may take: the machine's, a container's or a batch job's."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class _Layout(NamedTuple):
    """Where one version of Linux's control groups keeps its figures."""

    mount: str
    limit: str
    usage: str
    file_cache: tuple[str, ...]


_V1 = _Layout(
    "sys/fs/cgroup/memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    ("total_active_file", "total_inactive_file"),
)
_V2 = _Layout("sys/fs/cgroup", "memory.max", "memory.current", ("active_file", "inactive_file"))


def free_memory(root: Path = Path("/")) -> int:
    """In bytes, under the tightest limit."""
    left = [psutil.virtual_memory().available, *_in_groups(root), *_in_slurm_job()]
    return max(min(left), 0)


def _in_groups(root: Path) -> Iterator[int]:
    try:
        lines = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        layout, own = _V1 if controllers else _V2, Path(group.lstrip("/"))
        # A job's limit is on a group above its task's. A container sees its own group as the top.
        for each in (own, *own.parents):
            with suppress(OSError, ValueError):  # No such group here, or its limit is "max".
                yield _left(root / layout.mount / each, layout)


def _left(group: Path, layout: _Layout) -> int:
    left = int((group / layout.limit).read_text())
    with suppress(OSError):
        left -= int((group / layout.usage).read_text())
        # Cached files count as used, but the kernel drops them before it kills anything.
        counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        left += sum(int(counts.get(name, 0)) for name in layout.file_cache)
    return left


def _in_slurm_job() -> Iterator[int]:
    """Some clusters watch a job's memory without a control group."""
    megabytes = (
        _slurm("MEM_PER_NODE")
        or _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE")
        or _slurm("MEM_PER_GPU") * _slurm("GPUS_ON_NODE")
    )
    if megabytes:
        yield megabytes * 2**20 - psutil.Process().memory_info().rss


def usable_cores() -> int:
    """joblib allows for affinity and containers. Not every cluster pins a job to its cores."""
    import joblib

    allotted = _slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE")
    cores: int = joblib.cpu_count()
    return min(cores, allotted or cores)


def _slurm(name: str) -> int:
    text = os.environ.get(f"SLURM_{name}", "")
    return int(text) if text.isdecimal() else 0
