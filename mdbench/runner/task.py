"""The units of work: a setup, which is all that a fit needs but its split, and its tasks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mdbench.core.arrays import digest
from mdbench.core.calls import ThresholdRule
from mdbench.core.component import Component, Consumer, nested
from mdbench.core.model import Model
from mdbench.core.recipe import Fusion, Ingredient, Recipe
from mdbench.core.similarity import Similarity
from mdbench.core.training import side_names
from mdbench.core.validation import Cut
from mdbench.errors import MdbenchError, Skip
from mdbench.host.fingerprint import Fingerprints, library_version, outside_code, stamp_of
from mdbench.runner.devices import Device, Devices
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import PackedSplit
from mdbench.suite.tuning import Tuned


@dataclass(frozen=True, eq=False)
class Setup:
    """A model on one dataset under one recipe, and what it may see there."""

    dataset: str
    """Its label among the datasets of a run."""
    model: Model
    recipe: Recipe | None
    """Without the parts that the dataset has no side data for. None if the model needs none."""
    side: tuple[str, ...]
    """The side data that it and its recipe are given. All of it is independent of the pairs."""
    recipe_side: tuple[str, ...]
    """That of the recipe alone. One that leaks also gets what derives from the pairs."""
    derived_side: tuple[str, ...]
    """Side data that derives from the pairs. Nothing is shown it, but a supplied matrix is compared
    with it, since one that was made from an older database cannot be told by the pairs."""
    note: str
    """What a reader should know of what it had to do without."""
    file_order: bool
    """Whether it sees the entities in the dataset's own order, which can betray held-out pairs."""
    seed: int = 0
    cut: Cut = "pairs"
    always_refit: bool = False
    keep: bool = False
    """Whether the whole `Fitted` is stored, and not only ranks."""
    thresholds: tuple[ThresholdRule, ...] = ()
    """Those at which its records have calls, beside the usual one."""
    device: Device = field(default_factory=Device)
    recipe_key: str = ""
    inputs_key: str = ""
    stamps: Mapping[Path, object] = field(default_factory=dict)
    """How its source and its declared files stood when the keys were made."""

    @property
    def components(self) -> list[Component]:
        return [self.model, *_similarities(self.recipe)]

    @cached_property
    def plugins(self) -> tuple[str, ...]:
        """Names the outside code that it runs. Empty if it is all built in."""
        kinds = outside_code(self.components)
        return tuple(f"{each.__module__}.{each.__qualname__}" for each in kinds)

    @cached_property
    def key(self) -> str:
        options = [self.seed, self.cut, self.always_refit, self.keep, self.thresholds]
        return digest(self.inputs_key, self.recipe_key, options)

    def keyed(self, loaded: LoadedDataset, fingerprints: Fingerprints, devices: Devices) -> Setup:
        """With its device, and with digests of all that its fits depend on."""
        device = devices.of(self.components)
        searches = [each.search.method for each in nested(self.model) if isinstance(each, Tuned)]
        recipe_key = digest(
            self.recipe and _recipe_key(fingerprints, self.recipe),
            self.file_order,
            [loaded.side_digest(name) for name in (*self.recipe_side, *self.derived_side)],
        )
        inputs_key = digest(
            fingerprints.built_in,
            fingerprints.installed if self.plugins else (),
            library_version("optuna") if "optuna" in searches else (),
            [device.kind, device.name, device.torch],
            loaded.digest,
            loaded.data.mirna_groups,
            loaded.data.disease_groups,
            loaded.papers_digest,
            [loaded.side_digest(name) for name in self.side],
            fingerprints.component(self.model),
        )
        stamps = fingerprints.stamps(self.components)
        return replace(
            self, device=device, recipe_key=recipe_key, inputs_key=inputs_key, stamps=stamps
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


def make_setup(dataset: str, loaded: LoadedDataset, model: Any, recipe: Recipe) -> Setup:
    """Decide what `model`, or a similarity, may see. Raises `Skip` if it lacks what it needs."""
    if lacking := _lacking(loaded, model, leaks=False):
        raise Skip(f"{model.name} needs {lacking}")
    declared, usable, notes = side_names([model]), None, []
    if declared and not loaded.visible(declared):
        notes.append(f"Runs with none of its side data: {', '.join(sorted(declared))}.")
    if any("similarities" in names for names in model.inputs()):
        usable, note = _usable(loaded, recipe)
        notes.append(note)
    similarities = _similarities(usable)
    supplied = [each for each in similarities if each.is_supplied()]
    side = tuple(loaded.visible(declared | side_names(similarities)))
    for name in loaded.supplied(side):
        loaded.require_independent(name)
    consumers = (each for each in nested([model, similarities]) if isinstance(each, Consumer))
    # A supplied similarity is computed in the dataset's own order. If that is done once, it is
    # rearranged before the model sees it. If its side data differs from split to split, the whole
    # fit must use the dataset's order.
    varies = any(loaded.available[name].by_paper for name in loaded.visible(side_names(supplied)))
    dependent = (name for name, each in sorted(loaded.available.items()) if not each.independent)
    return Setup(
        dataset,
        model,
        usable,
        side,
        recipe_side=tuple(loaded.visible(side_names(similarities), recipe.leaks)),
        derived_side=tuple(dependent) if supplied and not recipe.leaks else (),
        note=" ".join(notes).strip(),
        file_order=varies or any(each.needs_file_order() for each in consumers),
    )


@dataclass(frozen=True, eq=False)
class Task:
    """A setup on one split. The store has a file for each."""

    setup: Setup
    split: PackedSplit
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


def by_fit(tasks: Iterable[Task]) -> list[list[Task]]:
    """The distinct tasks, in lists that one fit each can serve."""
    fits: dict[tuple[str, str], dict[str, Task]] = {}
    for task in tasks:
        fits.setdefault(task.fit_key, {}).setdefault(task.key, task)
    return [list(served.values()) for served in fits.values()]


def batches(fits: Iterable[list[Task]], workers: int) -> list[list[list[Task]]]:
    """Fits that share similarities go to one worker, unless others would then stand idle.

    Those of the same outside code and device follow each other, since a worker must start again
    to change either. Within them, those of one dataset do, which a worker must be sent.
    """
    by_worker: dict[object, dict[str, dict[object, list[list[Task]]]]] = {}
    for tasks in fits:
        setup, split = tasks[0].setup, tasks[0].split
        alike = by_worker.setdefault((setup.plugins, setup.device), {}).setdefault(
            setup.dataset, {}
        )
        alike.setdefault((split.view_digest, setup.recipe_key, setup.seed), []).append(tasks)
    by_dataset = (alike for datasets in by_worker.values() for alike in datasets.values())
    found = [batch for alike in by_dataset for batch in alike.values()]
    together = max(len(found) - 2 * workers, 0)
    return found[:together] + [[tasks] for batch in found[together:] for tasks in batch]


def _similarities(recipe: Recipe | None) -> list[Similarity]:
    return [each.similarity for each in recipe.ingredients()] if recipe else []


def _usable(loaded: LoadedDataset, recipe: Recipe) -> tuple[Recipe, str]:
    """`recipe` without the parts whose side data the dataset lacks, and a note on those."""

    def usable(ingredient: Ingredient) -> bool:
        return not _lacking(loaded, ingredient.similarity, recipe.leaks)

    kept = replace(
        recipe, mirna=recipe.mirna.keeping(usable), disease=recipe.disease.keeping(usable)
    )
    left_out = "; ".join(
        dict.fromkeys(
            f"'{each.label}' needs {_lacking(loaded, each.similarity, recipe.leaks)}"
            for each in recipe.ingredients()
            if not usable(each)
        )
    )
    if not (kept.mirna.parts and kept.disease.parts):
        raise Skip(f"similarity {left_out}")
    remaining = ", ".join(dict.fromkeys(each.label for each in kept.ingredients()))
    return kept, f"Runs on {remaining} alone: {left_out}." if left_out else ""


def _lacking(loaded: LoadedDataset, consumer: Consumer, leaks: bool) -> str:
    for name in consumer.inputs()[0]:
        if name != "similarities" and not loaded.visible([name], leaks):
            why = (
                "is not declared independent of the associations"
                if name in loaded.available
                else "is absent"
            )
            return f"{name} data, which {why}"
    return ""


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
