"""This machine's GPUs, found without loading CUDA or PyTorch into this process."""

import contextlib
import importlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from typing import NamedTuple

from mdbench.core.arrays import digest
from mdbench.core.atomic import write_atomically
from mdbench.core.sources import user_cache
from mdbench.errors import MdbenchError
from mdbench.host.sandbox import Sandbox

VISIBLE, _ORDER, _WORKSPACE = VARIABLES = (
    "CUDA_VISIBLE_DEVICES",
    "CUDA_DEVICE_ORDER",
    "CUBLAS_WORKSPACE_CONFIG",
)
"""Those that mdbench sets for a worker. A fit's key has the kind of GPU in their place."""
_BY_BUS = "PCI_BUS_ID"
_CARD = re.compile(r"GPU (\d+): (.+) \(UUID: (\S+)\)")
_SLICE = re.compile(r"\s+(MIG \S+)\s+Device\s+\d+: \(UUID: (\S+)\)")
_INSTANCE = re.compile(r"MIG-(GPU-[^/]+)/\d+/\d+")
"""A slice by its card, its GPU instance and its compute instance."""
_ANSWER_SECONDS = 120


class Gpu(NamedTuple):
    id: str
    """What CUDA_VISIBLE_DEVICES calls it."""
    model: str
    uuid: str


class Machine(NamedTuple):
    """What a machine offers to a fit."""

    gpus: tuple[Gpu, ...]
    lack: str = ""
    """Why it offers no GPU, if it offers none."""
    torch: str = ""
    """The version of its PyTorch, if that was asked about."""


def survey(device: str, for_torch: bool) -> Machine:
    """The GPUs here that `device` allows, and with `for_torch`, that PyTorch can use."""
    version = _torch_version() if for_torch else ""
    if device == "cpu":
        return Machine((), "--device is cpu", version)
    try:
        gpus = _chosen(_visible(), device)
        if version:
            _require_torch_on(gpus[0], version)
    except MdbenchError as lack:
        return Machine((), str(lack), version)
    return Machine(tuple(gpus), "", version)


def showing(gpus: Sequence[Gpu]) -> dict[str, str]:
    """The variables under which a process sees just `gpus`, in this order."""
    if not gpus:
        return {VISIBLE: "-1" if sys.platform == "win32" else ""}  # Windows has no empty variable.
    variables = {VISIBLE: ",".join(gpu.id for gpu in gpus)}
    if VISIBLE not in os.environ:  # The numbers are then nvidia-smi's.
        variables[_ORDER] = _BY_BUS
    if _WORKSPACE not in os.environ:  # PyTorch's deterministic algorithms ask for this.
        variables[_WORKSPACE] = ":4096:8"
    return variables


def _visible() -> list[Gpu]:
    """As CUDA reads its variable: the list ends at the first entry that names no GPU."""
    cards, slices = _parsed(_listing())
    if not cards:
        raise MdbenchError("nvidia-smi lists no GPU")
    if (given := os.environ.get(VISIBLE)) is None:
        return [each for card in cards for each in slices.get(card) or [card]]
    every, found = [*cards, *(each for group in slices.values() for each in group)], []
    for entry in map(str.strip, given.split(",")):
        by_uuid = [gpu for gpu in every if entry and gpu.uuid.startswith(entry)]
        by_number = [card for card in cards if card.id == entry]
        if instance := _INSTANCE.fullmatch(entry):
            by_uuid = by_uuid or [
                # The listing does not say which slice has these numbers, so it may be any.
                Gpu(entry, " or ".join(sorted({each.model for each in parts})), entry)
                for card, parts in slices.items()
                if card.uuid.startswith(instance[1])
            ]
        if len(named := by_number or by_uuid) != 1:
            break
        model = named[0].model
        if by_number and os.environ.get(_ORDER) != _BY_BUS:
            # CUDA numbers the fastest first, so this number may stand for any of them.
            model = " or ".join(sorted({card.model for card in cards}))
        found.append(Gpu(entry, model, named[0].uuid))
    if not found:
        raise MdbenchError(f"{VISIBLE} is '{given}', which names no GPU")
    return found


def _listing() -> str:
    try:
        done = subprocess.run(
            [_program(), "-L"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ANSWER_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MdbenchError(f"nvidia-smi did not answer ({error})") from error
    if done.returncode and not _CARD.search(done.stdout):
        said = (done.stdout + done.stderr).strip().partition("\n")[0].rstrip(".")
        raise MdbenchError(f"nvidia-smi failed ({said})")
    return done.stdout


def _program() -> str:
    if not (path := shutil.which("nvidia-smi")):
        raise MdbenchError("nvidia-smi, which comes with NVIDIA's driver, is not on PATH")
    return path


def _parsed(listing: str) -> tuple[list[Gpu], dict[Gpu, list[Gpu]]]:
    """The cards, and the slices of those that are divided (MIG)."""
    cards: list[Gpu] = []
    slices: dict[Gpu, list[Gpu]] = {}
    for line in listing.splitlines():
        if card := _CARD.match(line):
            cards.append(Gpu(*card.groups()))
        elif cards and (part := _SLICE.match(line)):
            size, uuid = part.groups()
            slices.setdefault(cards[-1], []).append(Gpu(uuid, f"{cards[-1].model} {size}", uuid))
    return cards, slices


def _chosen(visible: list[Gpu], device: str) -> list[Gpu]:
    if device in ("auto", "cuda"):
        return visible
    numbers = [int(number) for number in device.split(",")]
    if max(numbers) >= len(visible):
        there = ", ".join(f"{number} ({gpu.model})" for number, gpu in enumerate(visible))
        raise MdbenchError(f"there is no GPU {max(numbers)} among those that are visible: {there}")
    return [visible[number] for number in numbers]


def _torch_version() -> str:
    try:
        return metadata.version("torch")
    except metadata.PackageNotFoundError:
        return ""


def _require_torch_on(gpu: Gpu, version: str) -> None:
    """Only a trial tells: the build may lack CUDA, or not suit the driver or the card."""
    if version.endswith("+cpu"):
        raise MdbenchError(f"PyTorch {version} is a CPU build")
    # The trial takes seconds, which a rerun should not pay.
    passed = user_cache() / "gpus" / digest(sys.prefix, version, gpu.uuid)
    if passed.exists():
        return
    if problem := _trial(gpu, version):
        raise MdbenchError(f"PyTorch {version} cannot use the {gpu.model} ({problem})")
    with contextlib.suppress(OSError):
        write_atomically(passed, b"")


@cache
def _trial(gpu: Gpu, version: str) -> str:
    with Sandbox() as sandbox:
        sandbox.use(showing([gpu]))
        try:
            sandbox.call(_compute_on_gpu, time_limit=_ANSWER_SECONDS)
        except MdbenchError as error:
            return str(error).partition("\n")[0]
    return ""


def _compute_on_gpu() -> None:
    torch = importlib.import_module("torch")
    torch.ones(2, device="cuda").sum().item()
