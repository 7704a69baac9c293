"""The units of work: a setup, its task on one split, and the job that serves tasks with a fit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Mask, digest
from mdbench.core.calls import ThresholdRule
from mdbench.core.component import Component, nested
from mdbench.core.fitted import Fitted
from mdbench.core.literature import Papers
from mdbench.core.model import Model
from mdbench.core.recipe import Fusion, Recipe
from mdbench.core.validation import Cut
from mdbench.errors import MdbenchError
from mdbench.host.fingerprint import Fingerprints, library_version, outside_code, stamp_of
from mdbench.runner.devices import Device, Devices
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.record import Record
from mdbench.runner.splits import PackedSplit
from mdbench.runner.view import Access, Shipment, grant
from mdbench.suite.tuning import Tuned


@dataclass(frozen=True, eq=False)
class Setup:
    """A model on one dataset under one recipe: all that a fit needs but its split."""

    key: str
    dataset: str
    """The key of its dataset among those of a run."""
    model: Model
    access: Access
    recipe_key: str
    seed: int
    cut: Cut
    always_refit: bool
    keep: bool
    """Whether the whole `Fitted` is stored, and not only ranks."""
    stamps: Mapping[Path, object]
    """How its source and its declared files stood when the key was made."""
    device: Device
    thresholds: tuple[ThresholdRule, ...] = ()
    """Those at which its records have calls, beside the usual one."""

    @property
    def components(self) -> list[Component]:
        return _components(self.model, self.access.recipe)

    @cached_property
    def plugins(self) -> tuple[str, ...]:
        """Names the code that it runs besides mdbench's own. Empty if it is all built in."""
        return tuple(
            f"{each.__module__}.{each.__qualname__}" for each in outside_code(self.components)
        )

    def edited(self) -> MdbenchError | None:
        """The failure of a fit whose key no longer tells of its files."""
        for path, planned in self.stamps.items():
            if stamp_of(path) != planned:
                return MdbenchError(
                    f"{path.name} was changed during the run, so the fits would not all be of "
                    "one method. Run again."
                )
        return None


def make_setup(
    fingerprints: Fingerprints,
    devices: Devices,
    dataset: str,
    loaded: LoadedDataset,
    model: Model,
    recipe: Recipe,
    seed: int,
    cut: Cut = "pairs",
    always_refit: bool = False,
    keep: bool = False,
) -> Setup:
    """Raises `Skip` if the dataset lacks what the model needs."""
    access, data = grant(loaded, [model], recipe), loaded.data
    recipe_key = digest(
        access.recipe and _recipe_key(fingerprints, access.recipe),
        access.file_order,
        [loaded.side_digest(name) for name in access.recipe_side],
    )
    components = _components(model, access.recipe)
    device = devices.of(components)
    searches = [each for each in nested(model) if isinstance(each, Tuned)]
    key = digest(
        fingerprints.built_in,
        fingerprints.installed if outside_code(components) else (),
        [library_version("optuna") for each in searches if each.search.method == "optuna"],
        [device.kind, device.name, device.torch],
        loaded.digest,
        data.mirna_groups,
        data.disease_groups,
        loaded.papers_digest,
        [loaded.side_digest(name) for name in access.side],
        recipe_key,
        fingerprints.component(model),
        [seed, cut, always_refit, keep],
    )
    stamps = fingerprints.stamps(components)
    return Setup(
        key, dataset, model, access, recipe_key, seed, cut, always_refit, keep, stamps, device
    )


@dataclass(frozen=True, eq=False)
class Untested:
    """Training pairs with no test, in the place of a split."""

    known: Mask
    papers: Papers

    @cached_property
    def digest(self) -> str:
        return digest("untested", np.packbits(self.known), self.papers.training)

    @property
    def view_digest(self) -> str:
        return self.digest


@dataclass(frozen=True, eq=False)
class Task:
    """A setup on one split. The store has a file for each."""

    setup: Setup
    split: PackedSplit | Untested
    label: str
    """What the model's own output is labelled with."""

    @cached_property
    def key(self) -> str:
        return digest(self.setup.key, self.split.digest)

    @property
    def fit_key(self) -> tuple[str, str]:
        """Tasks that show the model the same view, such as other samples of negatives, share it."""
        # Scores from elsewhere may cover one sample and not another, and cost nothing to read.
        external = self.setup.model.external
        return self.setup.key, self.split.digest if external else self.split.view_digest


Job = list[Task]
"""Tasks that one fit serves."""


def jobs_for(tasks: Iterable[Task]) -> list[Job]:
    jobs: dict[tuple[str, str], dict[str, Task]] = {}
    for task in tasks:
        jobs.setdefault(task.fit_key, {}).setdefault(task.key, task)
    return [list(job.values()) for job in jobs.values()]


def batches(jobs: Iterable[Job], workers: int) -> list[list[Job]]:
    """Jobs that share similarities stay together, unless workers would then stand idle.

    Those that run the same plugins follow each other, since a worker serves only one such set.
    So do those for one device.
    """
    sorted_out: dict[tuple[object, ...], dict[tuple[str, str, int], list[Job]]] = {}
    for job in jobs:
        setup, split = job[0].setup, job[0].split
        alike = sorted_out.setdefault((setup.plugins, setup.device, setup.dataset), {})
        alike.setdefault((split.view_digest, setup.recipe_key, setup.seed), []).append(job)
    found = [batch for alike in sorted_out.values() for batch in alike.values()]
    together = max(len(found) - 2 * workers, 0)
    return found[:together] + [[job] for batch in found[together:] for job in batch]


@dataclass(frozen=True, eq=False)
class Done:
    """What a job gave."""

    records: list[Record]
    """One for each task that has a test."""
    fitted: Fitted | None = None


Outcome = Done | MdbenchError


def shipments(jobs: Iterable[Job], datasets: Mapping[str, LoadedDataset]) -> dict[str, Shipment]:
    """What workers need of each dataset that `jobs` use."""
    granted: dict[str, list[Access]] = {}
    for setup in dict.fromkeys(job[0].setup for job in jobs):
        granted.setdefault(setup.dataset, []).append(setup.access)
    return {name: Shipment.of(datasets[name], each) for name, each in granted.items()}


def _components(model: Model, recipe: Recipe | None) -> list[Component]:
    return [model, *(each.similarity for each in (recipe.ingredients() if recipe else ()))]


def _recipe_key(fingerprints: Fingerprints, recipe: Recipe) -> str:
    def key(fusion: Fusion) -> str:
        parts = [
            key(part)
            if isinstance(part, Fusion)
            else (part.label, fingerprints.component(part.similarity))
            for part in fusion.parts
        ]
        return digest(parts, fusion.fusion, fusion.weights)

    return digest(key(recipe.mirna), key(recipe.disease), recipe.leaks)
