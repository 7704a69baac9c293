"""The training view: all that a model or a similarity is allowed to see."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import overload

import numpy as np

from mdbench.core.arrays import Array, Floats, Ints, Mask, derive_seed, mask_of, read_only
from mdbench.core.component import Consumer
from mdbench.core.ranks import Ranks
from mdbench.core.recipe import Fusion, Ingredient, Recipe
from mdbench.core.seeding import seeded
from mdbench.core.similarity import AXES, Axis, Part
from mdbench.core.validation import Cut, inner_splits
from mdbench.errors import MdbenchError
from mdbench.runner.ranking import rank_pairs

FixedParts = Mapping[tuple[Axis, str], Part]


@dataclass(frozen=True, eq=False)
class Context:
    """What stays the same from split to split. It holds no pairs."""

    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    side: Mapping[str, Array] = field(default_factory=dict)
    recipe: Recipe | None = None
    fixed: FixedParts = field(default_factory=dict)
    """The recipe's parts that do not follow the training pairs."""
    groups: tuple[Ints, Ints] | None = None
    """Equal for the names of one miRNA, and of one disease."""
    cut: Cut = "pairs"
    """How the protocol cuts, which validation imitates."""
    debug: bool = False

    @property
    def similarities_fixed(self) -> bool:
        recipe = self.recipe
        return recipe is None or all(
            (axis, ingredient.label) in self.fixed
            for axis in AXES
            for ingredient in recipe.side(axis).ingredients()
        )


class Similarities:
    """One side's similarities under the recipe, each computed when first asked for."""

    def __init__(self, train: Training, axis: Axis, fusion: Fusion, fixed: FixedParts) -> None:
        self._train, self._axis, self._fusion = train, axis, fusion
        self._parts = {label: part for (side, label), part in fixed.items() if side == axis}

    @cached_property
    def integrated(self) -> Floats:
        """The parts, fused."""
        return read_only(self._fusion.fuse(self._part).values)

    @cached_property
    def primary(self) -> Floats:
        """The fusion before any gap is filled, 0 where it is undefined."""
        fusion = self._fusion
        unfilled = Fusion(fusion.parts[:1]) if fusion.fusion == "fill" else fusion
        return read_only(unfilled.fuse(self._part).values)

    @property
    def parts(self) -> dict[str, Part]:
        """Every part, by label, in the recipe's order."""
        return {each.label: self._part(each) for each in self._fusion.ingredients()}

    def _part(self, ingredient: Ingredient) -> Part:
        if ingredient.label not in self._parts:
            self._parts[ingredient.label] = compute_part(ingredient, self._train, self._axis)
        return self._parts[ingredient.label]


def compute_part(ingredient: Ingredient, train: Training, axis: Axis) -> Part:
    similarity = ingredient.similarity
    with seeded(train.seed):
        part = similarity.compute(train.shown_to(similarity), axis)
    shape = (len(train.names(axis)),) * 2
    if not isinstance(part, Part) or not part.values.shape == part.defined.shape == shape:
        raise MdbenchError(f"Similarity '{ingredient.label}' must return a Part of shape {shape}.")
    if not np.isfinite(part.values).all():
        raise MdbenchError(f"Similarity '{ingredient.label}' returned NaN or infinity.")
    return Part(read_only(part.values.astype(np.float64, copy=False)), read_only(part.defined))


@dataclass(frozen=True, eq=False)
class Training:
    """A read-only view of one split's training data. Matrices are miRNAs x diseases."""

    _context: Context
    known: Mask
    """True at the training pairs."""
    seed: int = 0
    """The seed for all of a fit's randomness."""
    _queries: Mask | None = None
    _first_paper: Ints | None = None
    """For each of `pairs`, the place in time of the first paper to report it. 0 if unknown."""
    _similarities: dict[Axis, Similarities] = field(default_factory=dict)
    _cuts_made: set[Cut] = field(default_factory=set)

    def __post_init__(self) -> None:
        object.__setattr__(self, "known", read_only(self.known))

    @property
    def mirnas(self) -> tuple[str, ...]:
        """The name of each row."""
        return self._context.mirnas

    @property
    def diseases(self) -> tuple[str, ...]:
        """The name of each column."""
        return self._context.diseases

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of miRNAs and diseases."""
        return len(self.mirnas), len(self.diseases)

    @cached_property
    def associations(self) -> Floats:
        """1.0 at the training pairs and 0.0 elsewhere."""
        return read_only(self.known.astype(np.float64))

    @cached_property
    def pairs(self) -> Ints:
        """The training pairs as (miRNA, disease) rows, sorted."""
        return read_only(np.column_stack(np.divmod(np.flatnonzero(self.known), self.shape[1])))

    @cached_property
    def queries(self) -> Mask:
        """The pairs whose scores will be read: held-out ones and candidates, not told apart."""
        return read_only(~self.known if self._queries is None else self._queries)

    @cached_property
    def negatives(self) -> Mask:
        """The pairs that may be drawn as training negatives: all but the training pairs."""
        return read_only(~self.known)

    @property
    def debug(self) -> bool:
        """True under `--debug`, when a model may leave its working files for inspection."""
        return self._context.debug

    @property
    def side(self) -> Mapping[str, Array]:
        """The side data that the component declared and the dataset has."""
        return MappingProxyType(self._context.side)

    @property
    def mirna_similarity(self) -> Floats:
        """The recipe's integrated matrix for miRNAs."""
        return self.similarities("mirna").integrated

    @property
    def disease_similarity(self) -> Floats:
        """The recipe's integrated matrix for diseases."""
        return self.similarities("disease").integrated

    def similarities(self, axis: Axis) -> Similarities:
        """One side's `integrated` matrix, unfilled `primary` part, and all its `parts`."""
        context = self._context
        if context.recipe is None:
            raise MdbenchError('To use similarities, add "similarities" to the model\'s `needs`.')
        if axis not in self._similarities:
            # A view of its own avoids a reference cycle, which would keep large arrays alive.
            plain = Training(replace(context, recipe=None, fixed={}), self.known, self.seed)
            fusion = context.recipe.side(axis)
            self._similarities[axis] = Similarities(plain, axis, fusion, context.fixed)
        return self._similarities[axis]

    def names(self, axis: Axis) -> tuple[str, ...]:
        """`mirnas` or `diseases`."""
        return self.mirnas if axis == "mirna" else self.diseases

    def profiles(self, axis: Axis) -> Mask:
        """`known`, with a row for each entity of `axis`."""
        return self.known if axis == "mirna" else self.known.T

    def rng(self) -> np.random.Generator:
        """A new generator, started from `seed`."""
        return np.random.default_rng(self.seed)

    def without(self, pairs: Ints) -> Training:
        """The view with `pairs` held out too and similarities rebuilt, for inner folds."""
        known = self.known & ~mask_of(pairs, self.shape)
        first_paper = None if self._first_paper is None else self._first_paper[known[self.known]]
        return Training(self._context, known, self.seed, _first_paper=first_paper)

    @overload
    def validation(self) -> Validation: ...

    @overload
    def validation(self, folds: int) -> list[Validation]: ...

    def validation(self, folds: int | None = None) -> Validation | list[Validation]:
        """The training pairs, cut as the protocol cut the dataset: a fifth, or a list of folds."""
        if folds is not None and folds < 2:
            raise MdbenchError("Ask for 2 folds or more, or call `validation()` for one cut.")
        context = self._context
        groups = context.groups or (np.arange(self.shape[0]), np.arange(self.shape[1]))
        rng = np.random.default_rng(derive_seed(self.seed, "inner folds"))
        cut, splits = inner_splits(self.known, context.cut, folds, self._first_paper, groups, rng)
        self._cuts_made.add(cut)
        made = [
            Validation(
                replace(self.without(each.hidden), _queries=each.queries),
                read_only(each.test),
                read_only(each.candidates),
                cut,
            )
            for each in splits
        ]
        return made if folds else made[0]

    def shown_to(self, consumer: Consumer) -> Training:
        """This view as `consumer` may see it. Computed similarities stay shared."""
        needs, wants = consumer.inputs()
        context, declared = self._context, {*needs, *wants}
        recipe = context.recipe if "similarities" in declared else None
        if recipe is None:
            context = replace(context, recipe=None, fixed={})
        else:
            declared |= side_names(rebuilt_similarities(context))
        side = {name: values for name, values in context.side.items() if name in declared}
        shared = self._similarities if recipe else {}
        return replace(self, _context=replace(context, side=side), _similarities=shared)


@dataclass(frozen=True, eq=False)
class Validation:
    """Training pairs that are held out in their turn, for tuning and early stopping."""

    train: Training
    """The view to fit on, with its similarities rebuilt."""
    test: Ints
    """The held-out pairs, as (miRNA, disease) rows."""
    candidates: Mask
    """True at the pairs that they are ranked against."""
    cut: Cut
    """What was held out: "pairs", "mirnas", "diseases", "both" or the "latest" papers."""

    def ranks(self, scores: Floats) -> Ranks:
        """Where the held-out pairs stand under `scores`, for any metric's `measure`."""
        known_pairs = len(self.train.pairs) + len(self.test)
        return rank_pairs(scores, self.test, self.candidates, self.train.known, known_pairs)

    def auc(self, scores: Floats) -> float:
        """The chance that a held-out pair outranks a candidate."""
        return float(self.ranks(scores).overall.share_below().mean())


def rebuilt_similarities(context: Context) -> list[Consumer]:
    """The recipe's similarities that are computed again for each split."""
    recipe = context.recipe
    return [
        ingredient.similarity
        for axis in AXES
        for ingredient in (recipe.side(axis).ingredients() if recipe else ())
        if (axis, ingredient.label) not in context.fixed
    ]


def side_names(consumers: Iterable[Consumer]) -> set[str]:
    """The side data that any of `consumers` declares."""
    declared = {name for each in consumers for names in each.inputs() for name in names}
    return declared - {"similarities"}
