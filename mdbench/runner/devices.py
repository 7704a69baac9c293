"""Which kind of device a model's fits run on, and which GPU each worker sees."""

import platform
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from mdbench.core.component import nested
from mdbench.core.model import Model
from mdbench.core.settings import Settings
from mdbench.core.training import DeviceName
from mdbench.errors import InputError
from mdbench.host.fingerprint import outside_code
from mdbench.host.gpus import Gpu, Machine, showing, survey
from mdbench.runner.connection import survey_cluster


@dataclass(frozen=True)
class Device:
    """What some fits run on. Another kind may round differently, so it is part of their key."""

    gpu_models: tuple[str, ...] = ()
    """Those that the fits may be shown. Empty if they keep to the CPU."""
    name: DeviceName = "cpu"
    """What `Training.device` says."""
    declared: bool = False
    """Whether the model says `uses_gpu`. Other plugins may still pick a GPU for themselves."""
    torch: str = ""
    """The version of PyTorch, for a model that declares `uses_gpu` and runs in the worker."""

    @property
    def kind(self) -> str:
        cpu, gpu = f"cpu {platform.machine()}", f"cuda {' or '.join(self.gpu_models)}"
        if not self.gpu_models:
            return cpu
        return gpu if self.needs_gpu else f"{cpu}, offered {gpu}"

    @property
    def for_torch(self) -> bool:
        return bool(self.torch)

    @property
    def needs_gpu(self) -> bool:
        return self.declared and bool(self.gpu_models)

    def suits(self, machine: Machine) -> bool:
        """Whether fits on `machine` are of this kind."""
        has_gpus = machine.gpus and {gpu.model for gpu in machine.gpus} <= set(self.gpu_models)
        return machine.torch == self.torch and bool(has_gpus or not self.needs_gpu)

    def variables(self, setting: str, gpus: Sequence[Gpu], number: int) -> dict[str, str]:
        """For the worker of this `number` on a machine with `gpus`, under `--device setting`."""
        if setting == "cpu":
            return showing([])
        if not (gpus and self.gpu_models):
            return {}
        own = number % len(gpus)
        if self.declared or setting != "auto":
            return showing([gpus[own]])
        # Each worker sees all GPUs, its own first. Plain "cuda" is then another GPU in each worker,
        # and "cuda:1" still exists.
        return showing([*gpus[own:], *gpus[:own]])


class Devices:
    """The devices of one run. Nothing is looked for until a model might use a GPU."""

    def __init__(self, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self._setting, self._scheduler = settings.device, settings.scheduler
        self._machines: Callable[[bool], list[Machine]] = cache(self._survey)
        if self._setting not in ("auto", "cpu"):
            self._machines(False)

    def of(self, components: object) -> Device:
        """For a fit that runs `components`."""
        models = [each for each in nested(components) if isinstance(each, Model)]
        declared = any(model.uses_gpu for model in models)
        # A program has libraries of its own, so this environment's PyTorch says nothing of it.
        is_program = any(model.runs_other_code for model in models)
        for_torch = declared and not is_program
        if not (for_torch or (outside_code(components) and self._setting != "cpu")):
            return Device()
        machines = self._machines(for_torch)
        with_gpus = [machine for machine in machines if machine.gpus]
        gpu_models = tuple(sorted({gpu.model for each in with_gpus for gpu in each.gpus}))
        name: DeviceName = "cuda" if gpu_models and (declared or is_program) else "cpu"
        return Device(gpu_models, name, declared, (with_gpus or machines)[0].torch)

    def _survey(self, for_torch: bool) -> list[Machine]:
        ask = partial(survey, self._setting, for_torch)
        machines = survey_cluster(self._scheduler, ask) if self._scheduler else [ask()]
        if self._setting not in ("auto", "cpu") and not any(each.gpus for each in machines):
            where = " on the cluster" if self._scheduler else ""
            remedy = (
                "Install a build of PyTorch that suits the GPU"
                if for_torch
                else "Make a GPU available"
            )
            raise InputError(
                f"--device {self._setting} cannot be used{where}: {machines[0].lack}. "
                f"{remedy}, or use --device cpu."
            )
        return machines
