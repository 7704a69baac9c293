"""Holding out whole miRNAs or diseases."""

from collections.abc import Iterator, Sequence

import numpy as np

from mdbench import Data, InputError, Ints, Mask, Skip, Split, suggest
from mdbench.tables import name_key
from mdbench_plugins.protocols.folds import CrossValidation, fold_name

MIRNAS, DISEASES = 0, 1


class EntityHoldout(CrossValidation):
    """Names that differ only in case, spacing or commas are twins, and are held out together.

    hmdd2 has three diseases twice. Left in training, the twin would give away the answers.
    """

    pair_level = False

    def entity_folds(self, data: Data, side: int, rng: np.random.Generator) -> list[Mask]:
        """The entities of each fold. Those with no known pair are in none."""
        groups = _twin_groups(_names(data, side))
        what = f"{('miRNAs', 'diseases')[side]} with a known pair"
        folds = self.cut(np.unique(groups[data.pairs[:, side]]), what, rng)
        return [np.isin(groups, fold) for fold in folds]

    def one_side(
        self, data: Data, side: int, named: Sequence[str], rng: np.random.Generator
    ) -> Iterator[Split]:
        """A split for each of `named`, or else for each fold."""
        if named:
            yield from _named_splits(data, side, named)
            return
        for repeat in range(self.repeats):
            for fold, entities in enumerate(self.entity_folds(data, side, rng)):
                held = entities[data.pairs[:, side]]
                candidates = ~data.known & np.expand_dims(entities, 1 - side)
                name = fold_name(repeat, fold)
                yield Split(name, data.pairs[~held], data.pairs[held], candidates)


def _names(data: Data, side: int) -> Sequence[str]:
    return (data.mirnas, data.diseases)[side]


def _twin_groups(names: Sequence[str]) -> Ints:
    first: dict[str, int] = {}
    return np.array([first.setdefault(name_key(name), index) for index, name in enumerate(names)])


def _named_splits(data: Data, side: int, named: Sequence[str]) -> Iterator[Split]:
    names, ends = _names(data, side), data.pairs[:, side]
    keys = np.array([name_key(name) for name in names])
    degrees = np.bincount(ends, minlength=len(names))
    for key, wanted in {name_key(name): name for name in named}.items():
        twins = keys == key
        if not twins.any():
            what = ("miRNA", "disease")[side]
            remedy = suggest(wanted, map(str.strip, names))
            raise InputError(f"The dataset has no {what} '{wanted}' to hold out. {remedy}")
        tested = int(np.argmax(degrees * twins))
        if not degrees[twins].any() or twins[ends].all():
            raise Skip(f"holding out '{wanted}' leaves no pair to test or train on")
        # A pair that only a twin lists is true, so it is no candidate.
        unknown = ~data.known.compress(twins, axis=side).any(axis=side, keepdims=True)
        candidates = unknown & np.expand_dims(np.arange(len(names)) == tested, 1 - side)
        train, test = data.pairs[~twins[ends]], data.pairs[ends == tested]
        yield Split(names[tested].strip(), train, test, candidates)
