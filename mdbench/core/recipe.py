"""Recipes: which similarities describe each side, and how they are fused."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mdbench.core.arrays import Floats, read_only
from mdbench.core.component import Consumer
from mdbench.core.parts import AXES, Axis, Part
from mdbench.core.seeding import seeded
from mdbench.core.similarity import Similarity
from mdbench.core.training import FixedParts, Similarities, Training
from mdbench.errors import MdbenchError

_seeding = threading.RLock()
"""The global generators serve one thread of `Training.map` at a time."""


@dataclass(frozen=True)
class Ingredient:
    """A similarity under the label that it has among a side's parts."""

    label: str
    similarity: Similarity

    def compute(self, train: Training, axis: Axis) -> Part:
        with _seeding, seeded(train.seed):
            part = self.similarity.compute(train.shown_to(self.similarity), axis)
        shape = (len(train.names(axis)),) * 2
        if not isinstance(part, Part) or not part.values.shape == part.defined.shape == shape:
            raise MdbenchError(f"Similarity '{self.label}' must return a Part of shape {shape}.")
        if not np.isfinite(part.values).all():
            raise MdbenchError(f"Similarity '{self.label}' returned NaN or infinity.")
        return Part(read_only(part.values.astype(np.float64, copy=False)), read_only(part.defined))


@dataclass(frozen=True)
class Fusion:
    """`fill` takes the first part that is defined; the others average those that are."""

    parts: tuple[Ingredient | Fusion, ...]
    fusion: Literal["fill", "mean", "weights"] = "fill"
    weights: tuple[float, ...] = ()

    def ingredients(self) -> Iterator[Ingredient]:
        for part in self.parts:
            yield from part.ingredients() if isinstance(part, Fusion) else (part,)

    def keeping(self, keep: Callable[[Ingredient], bool]) -> Fusion:
        """This fusion without the ingredients that `keep` rejects."""
        pruned = [part.keeping(keep) if isinstance(part, Fusion) else part for part in self.parts]
        kept = [
            index
            for index, part in enumerate(pruned)
            if (part.parts if isinstance(part, Fusion) else keep(part))
        ]
        weights = tuple(self.weights[index] for index in kept) if self.weights else ()
        return Fusion(tuple(pruned[index] for index in kept), self.fusion, weights)

    def changing(self, change: Callable[[Similarity], Similarity]) -> Fusion:
        parts = tuple(
            part.changing(change)
            if isinstance(part, Fusion)
            else Ingredient(part.label, change(part.similarity))
            for part in self.parts
        )
        return Fusion(parts, self.fusion, self.weights)

    def fuse(self, compute: Callable[[Ingredient], Part]) -> Part:
        parts = (
            part.fuse(compute) if isinstance(part, Fusion) else compute(part) for part in self.parts
        )
        if self.fusion == "fill":
            return _fill(parts)
        weighted = list(zip(self.weights or [1.0] * len(self.parts), parts, strict=True))
        total = np.asarray(sum(weight * part.values for weight, part in weighted))
        present = np.asarray(sum(weight * part.defined for weight, part in weighted))
        return Part(total / np.where(present > 0, present, 1), present > 0)


def _fill(parts: Iterator[Part]) -> Part:
    filled = next(parts)
    # Later parts are computed only if there is a gap left for them.
    while not filled.defined.all() and (part := next(parts, None)):
        values = np.where(filled.defined, filled.values, part.values)
        filled = Part(values, filled.defined | part.defined)
    return filled


@dataclass(frozen=True)
class Recipe:
    label: str
    mirna: Fusion
    disease: Fusion
    leaks: bool = False
    """If True, the host computes it from all pairs, held-out ones included."""

    def side(self, axis: Axis) -> Fusion:
        return self.mirna if axis == "mirna" else self.disease

    def ingredients(self) -> list[Ingredient]:
        return [*self.mirna.ingredients(), *self.disease.ingredients()]

    def similarities(self, train: Training, axis: Axis, fixed: FixedParts) -> Similarities:
        return _OnDemand(train, axis, self.side(axis), fixed)

    def rebuilt(self, fixed: FixedParts) -> list[Consumer]:
        """The similarities that are not among `fixed`."""
        return [
            ingredient.similarity
            for axis in AXES
            for ingredient in self.side(axis).ingredients()
            if (axis, ingredient.label) not in fixed
        ]


class _OnDemand(Similarities):
    def __init__(self, train: Training, axis: Axis, fusion: Fusion, fixed: FixedParts) -> None:
        self._train, self._axis, self._fusion = train, axis, fusion
        self._parts = {label: part for (side, label), part in fixed.items() if side == axis}
        self.fused = {}

    @property
    def integrated(self) -> Floats:
        if "integrated" not in self.fused:
            self.fused["integrated"] = read_only(self._fusion.fuse(self._part).values)
            first = self._fusion.parts[0]
            if self._fusion.fusion == "fill" and isinstance(first, Ingredient):
                # The fusion has just computed its first part, so keeping that costs nothing.
                self.fused["primary"] = self._part(first).values
        return self.fused["integrated"]

    @property
    def primary(self) -> Floats:
        if self._fusion.fusion != "fill":
            return self.integrated
        if "primary" not in self.fused:
            unfilled = Fusion(self._fusion.parts[:1])
            self.fused["primary"] = read_only(unfilled.fuse(self._part).values)
        return self.fused["primary"]

    @property
    def parts(self) -> dict[str, Part]:
        return {each.label: self._part(each) for each in self._fusion.ingredients()}

    def _part(self, ingredient: Ingredient) -> Part:
        if ingredient.label not in self._parts:
            self._parts[ingredient.label] = ingredient.compute(self._train, self._axis)
        return self._parts[ingredient.label]
