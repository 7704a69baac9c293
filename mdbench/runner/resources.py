"""How many workers a run can afford, within the limits of a machine, a container or a job."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from mdbench.core.arrays import is_sparse
from mdbench.core.settings import number_from_environment
from mdbench.errors import InputError
from mdbench.runner.task import Setup
from mdbench.runner.views import Views

_GB = 1e9
_INTERPRETER = 200_000_000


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


def estimate(setup: Setup, views: Views) -> int:
    """Roughly the most bytes that a worker holds during one of these fits."""
    mirnas, diseases = views.data.shape
    # The associations, their masks, and the sorted copies of the scores.
    total = _INTERPRETER + 30 * mirnas * diseases
    total += sum(each.data.nbytes * (2 if is_sparse(each) else 1) for each in views.side.values())
    if recipe := setup.recipe:
        matrices_a_side = len(recipe.ingredients()) / 2 + 1
        total += int(9 * matrices_a_side * (mirnas**2 + diseases**2))
    return total + setup.model.memory(mirnas, diseases)


def available_memory() -> float:
    given = number_from_environment("MDBENCH_MEMORY_GB", example=16)
    return free_memory() if given is None else given * _GB


def affordable_workers(setups: Iterable[Setup], views: Mapping[str, Views], wanted: int) -> int:
    """`wanted`, or fewer if that many would not fit. Refuses if not even one would."""
    needs = {setup: estimate(setup, views[setup.dataset]) for setup in setups}
    largest = max(needs, key=needs.__getitem__)
    needed, available = needs[largest], available_memory()
    if needed > available:
        raise InputError(
            f"{largest.model.name} on {largest.dataset} needs about {needed / _GB:.1f} "
            f"GB of memory, and {available / _GB:.1f} GB is available. Use a smaller dataset or a "
            "larger machine or job, or set MDBENCH_MEMORY_GB to what a run may use."
        )
    return int(min(wanted, available / needed))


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
