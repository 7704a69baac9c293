"""Building what a model is shown. Only here can anything be given the full matrix."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from mdbench.core.arrays import Array, Mask, derive_seed, read_only
from mdbench.core.component import Consumer
from mdbench.core.dataset import Data
from mdbench.core.literature import Literature, Mentions, visible_literature
from mdbench.core.order import Order
from mdbench.core.parts import AXES, Axis, Part
from mdbench.core.recipe import Ingredient, Recipe
from mdbench.core.similarity import Similarity
from mdbench.core.training import Context, FixedParts, Similarities, Training, side_names
from mdbench.core.validation import OwnValidation
from mdbench.host.clean_process import apart
from mdbench.host.fingerprint import outside_code
from mdbench.leaks.fixed_parts import refuse_leaking_parts
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import PackedSplit, untested_split
from mdbench.runner.task import Setup, make_setup

LISTED = "listed-"
"""Side data named so lists the names in the file's own order, for similarities that go by it."""


@dataclass(frozen=True, eq=False)
class Views:
    """Makes the training views of one dataset. It can be sent to a worker."""

    data: Data
    side: Mapping[str, Array]
    axes: Mapping[str, tuple[Axis | None, ...]]
    mentions: Mapping[str, Mentions]
    """The side data that has papers, and so differs from view to view."""
    order: Order
    """That of the members above."""
    _fixed: dict[str, FixedParts] = field(default_factory=dict)

    @classmethod
    def of(cls, loaded: LoadedDataset, setups: Iterable[Setup]) -> Views:
        """With the pairs and their papers, and the side data that `setups` need."""
        data, side, by_paper = loaded.data, set[str](), set[str]()
        for setup in setups:
            side.update(setup.side, setup.recipe_side, setup.derived_side)
            by_paper.update(name for name in setup.side if loaded.available[name].by_paper)
        papers = {name: data.evidence[name] for name in ("pair", "pmid") if "pmid" in data.evidence}
        return cls(
            replace(data, evidence=papers, notes=()),
            {name: loaded.side(name) for name in side},
            {name: loaded.axes(name) for name in side},
            {name: loaded.mentions(name) for name in by_paper},
            Order.of(data, hashed=False),
        )

    def order_for(self, setup: Setup) -> Order:
        return self._as_shown(setup).order

    def view(
        self,
        setup: Setup,
        split: PackedSplit,
        similarities: dict[Axis, Similarities] | None = None,
        cores: int = 1,
        debug: bool = False,
    ) -> Training:
        """What `setup` sees of `split`. `similarities` may have those of an earlier, like view."""
        shown, order, inner = self._as_shown(setup), self.order_for(setup), split.validation
        if setup.recipe_key not in self._fixed:
            self._fixed[setup.recipe_key] = self._fixed_parts(setup)
        context = Context(
            shown.data.mirnas,
            shown.data.diseases,
            shown._among(name for name in setup.side if name not in self.mentions),
            setup.recipe,
            self._fixed[setup.recipe_key],
            (shown.data.mirna_groups, shown.data.disease_groups),
            setup.cut,
            debug,
            setup.device.name,
            cores,
            self.axes,
        )
        known = order.array(split.known())
        return Training.build(
            context,
            known,
            seed_for(setup, known) if split.is_tested else setup.seed,
            shown._literature(setup, split, known),
            read_only(order.array(split.queries())),
            OwnValidation(order.pairs(inner.test()), order.array(inner.candidates()))
            if inner
            else None,
            similarities,
        )

    def _as_shown(self, setup: Setup) -> Views:
        return self if setup.file_order else self._hashed

    @cached_property
    def _hashed(self) -> Views:
        order = Order.of(self.data)
        data, side, mentions = order.data(self.data), {}, {}
        for name, values in self.side.items():
            axes = self.axes[name]
            if axes[:1] and axes[0] and np.array_equal(values, self.data.names(axes[0])):
                # A list of the entities' names. Nameless entities have been numbered afresh.
                side[name] = np.array(data.names(axes[0]))
            elif not name.startswith(LISTED):
                side[name] = order.array(values, axes)
        for name, each in self.mentions.items():
            places = order.back.indices(self.axes[name][0] or "mirna")
            mentions[name] = each._replace(entity=places[each.entity])
        return Views(data, side, self.axes, mentions, order)

    def _fixed_parts(self, setup: Setup) -> FixedParts:
        """The parts of the recipe that are the same for every split."""
        if not (recipe := setup.recipe):
            return {}
        shown, fixed = self._as_shown(setup), {}
        for axis in AXES:
            for ingredient in recipe.side(axis).ingredients():
                similarity = ingredient.similarity
                varies = similarity.uses_pairs or side_names([similarity]) & self.mentions.keys()
                if varies and not recipe.leaks:
                    continue
                if similarity.is_supplied():
                    # Its file may list entities in the dataset's order, so it is computed in that
                    # order and rearranged afterwards.
                    part = self._compute(ingredient, axis, setup)
                    move = partial(shown.order.array, axes=(axis, axis))
                    part = Part(move(part.values), move(part.defined))
                else:
                    part = shown._compute(ingredient, axis, setup)
                fixed[axis, ingredient.label] = Part(
                    read_only(part.values), read_only(part.defined)
                )
        if not recipe.leaks:
            side, derived = shown._among(setup.recipe_side), shown._among(setup.derived_side)
            refuse_leaking_parts(recipe, fixed, shown.data.known, side, derived)
        return fixed

    def _compute(self, ingredient: Ingredient, axis: Axis, setup: Setup) -> Part:
        data = self.data
        context = Context(
            data.mirnas, data.diseases, self._among(setup.recipe_side), side_axes=self.axes
        )
        known = data.known if ingredient.similarity.uses_pairs else np.zeros(data.shape, dtype=bool)
        compute = partial(ingredient.compute, Training(context, known), axis)
        return apart(compute) if outside_code(ingredient.similarity) else compute()

    def _among(self, names: Iterable[str]) -> dict[str, Array]:
        return {name: read_only(self.side[name]) for name in names if name in self.side}

    def _literature(self, setup: Setup, split: PackedSplit, known: Mask) -> Literature:
        mentions = {name: self.mentions[name] for name in setup.side if name in self.mentions}
        if split.papers.training is None and not mentions:
            return Literature(None, {})
        earlier = split.validation.papers.last if split.validation else 0
        follows, pairs = np.hsplit(split.papers.made_up, [1])
        papers = replace(split.papers, made_up=np.hstack([follows, self.order.renumbered(pairs)]))
        return visible_literature(self.data.reports, mentions, known, papers, earlier)


def seed_for(setup: Setup, known: Mask) -> int:
    """Each set of training pairs has its own, whichever protocol made it."""
    return derive_seed(setup.seed, np.packbits(known))


def view_of(
    loaded: LoadedDataset,
    consumer: Consumer,
    recipe: Recipe,
    known: Mask,
    seed: int = 0,
    file_order: bool = False,
) -> Training:
    """What `consumer` is shown in this process when it is trained on `known`, with no test."""
    split = untested_split(loaded.data, known, np.array_equal(known, loaded.data.known))
    setup = make_setup("", loaded, consumer, recipe)
    is_supplied = isinstance(consumer, Similarity) and consumer.is_supplied()
    file_order = file_order or setup.file_order or is_supplied
    setup = replace(setup, seed=seed, cut=split.untested_cut, file_order=file_order)
    return Views.of(loaded, [setup]).view(setup, split).shown_to(consumer)
