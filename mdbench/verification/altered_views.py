"""Altered training views. Nothing else in this package knows how a view is built."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mdbench.core.arrays import Array, Ints, mask_of, read_only, taken
from mdbench.core.literature import Literature
from mdbench.core.parts import AXES, Part
from mdbench.core.training import DeviceName, Training


def unreported(train: Training, pairs: Ints) -> Training:
    """As `Training.without`, but as if no paper had reported `pairs`."""
    view = train.without(pairs)
    if (reports := train._literature.reports) is None:
        return view
    kept = reports[view.known[reports[:, 1], reports[:, 2]]]
    return replace(view, _literature=replace(train._literature, reports=kept))


def with_only(train: Training, pairs: Ints) -> Training:
    """The view with `pairs` in the place of its own."""
    return replace(train.without(train.pairs), known=mask_of(pairs, train.shape))


def on_device(train: Training, device: DeviceName) -> Training:
    return replace(train, _context=replace(train._context, device=device))


def with_idle_cores(train: Training) -> Training:
    return replace(train, _context=replace(train._context, cores=3))


def reseeded(train: Training) -> Training:
    return replace(train, seed=train.seed + 1, _similarities={})


def with_similarities_fixed(train: Training) -> Training:
    """The view with similarities that stay as they are when pairs are held out."""
    if not train.has_similarities:
        return train
    fixed = {
        (axis, label): part
        for axis in AXES
        for label, part in train.similarities(axis).parts.items()
    }
    return replace(train, _context=replace(train._context, fixed=fixed), _similarities={})


def renamed(train: Training, mirnas: Sequence[str], diseases: Sequence[str]) -> Training:
    """The view under other names, also in any side data that only repeats them."""
    side = dict(train._context.side)
    for old, new in ((train.mirnas, mirnas), (train.diseases, diseases)):
        repeats = [name for name, values in side.items() if np.array_equal(values, old)]
        side |= dict.fromkeys(repeats, read_only(np.array(new)))
    context = replace(train._context, mirnas=tuple(mirnas), diseases=tuple(diseases), side=side)
    return replace(train, _context=context, _similarities={})


def reordered(train: Training, orders: Mapping[int, Ints]) -> Training:
    """The view with each axis of each array, names too, in the order given for its length."""

    def move(values: Array) -> Array:
        for dimension, size in enumerate(values.shape):
            values = taken(values, orders.get(size, np.arange(size)), dimension)
        return read_only(values)

    context = train._context
    side = {name: move(values) for name, values in context.side.items()}
    fixed = {
        key: Part(move(part.values), move(part.defined)) for key, part in context.fixed.items()
    }
    mirnas, diseases = (tuple(move(np.array(train.names(axis))).tolist()) for axis in AXES)
    groups = context.groups and (move(context.groups[0]), move(context.groups[1]))
    context = replace(
        context, mirnas=mirnas, diseases=diseases, side=side, fixed=fixed, groups=groups
    )
    literature = _with_entities_moved(train._literature, train.shape, orders)
    return Training(context, move(train.known), train.seed, _literature=literature)


def _with_entities_moved(
    literature: Literature, shape: tuple[int, int], orders: Mapping[int, Ints]
) -> Literature:
    places = {size: np.argsort(order) for size, order in orders.items()}
    mentions = {
        name: each._replace(entity=places[each.entities][each.entity])
        for name, each in literature.mentions.items()
    }
    if (reports := literature.reports) is not None:
        ends = (places[size][reports[:, side]] for side, size in enumerate(shape, start=1))
        reports = np.unique(np.column_stack([reports[:, 0], *ends]), axis=0)
    return Literature(reports, mentions)
