"""Holding out whole miRNAs or diseases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from mdbench import Axis, Data, Mask, Skip, Split, find_entity, joined
from mdbench_plugins.protocols.folds import CrossValidation, fold_name


class EntityHoldout(CrossValidation):
    """Synonyms and loci are held out together. Left in training, one would give away the other."""

    pair_level = False

    def one_side_phrase(self, what: str, named: Sequence[str]) -> str:
        if named:
            return f"every pair of {joined(named)} was held out, one name at a time"
        return f"{self.dealt(what)}, and each fold was held out in turn with all its pairs"

    def entity_folds(self, data: Data, axis: Axis, rng: np.random.Generator) -> list[Mask]:
        """The entities of each fold. Those with no known pair under any name are in none."""
        groups = data.groups(axis)
        what = "miRNAs with a known pair" if axis == "mirna" else "diseases with a known pair"
        folds = self.cut(np.unique(groups[data.degrees(axis) > 0]), what, rng)
        return [np.isin(groups, fold) for fold in folds]

    def one_side(
        self, data: Data, axis: Axis, named: Sequence[str], rng: np.random.Generator
    ) -> Iterator[Split]:
        """A split for each of `named`, or else for each fold."""
        if named:
            yield from _named_splits(data, axis, named)
            return
        for repeat in range(self.repeats):
            for fold, entities in enumerate(self.entity_folds(data, axis, rng)):
                yield _holding_out(fold_name(repeat, fold), data, axis, entities, tested=entities)


def _named_splits(data: Data, axis: Axis, named: Sequence[str]) -> Iterator[Split]:
    groups = data.groups(axis)
    by_group = defaultdict(list)
    for name in named:
        entity = find_entity(name, data, axis, "The dataset")
        by_group[groups[entity]].append(entity)
    for group, entities in by_group.items():
        name = data.names(axis)[entities[0]].strip()
        tested = np.isin(np.arange(len(groups)), entities)
        split = _holding_out(name, data, axis, groups == group, tested)
        if not len(split.train) or not len(split.test):
            raise Skip(f"holding out '{name}' leaves no pair to test or train on")
        yield split


def _holding_out(name: str, data: Data, axis: Axis, withheld: Mask, tested: Mask) -> Split:
    """Train without the `withheld` entities, and rank for those of them that are `tested`."""
    if axis == "mirna":
        ends, scope = data.pairs[:, 0], tested[:, np.newaxis]
    else:
        ends, scope = data.pairs[:, 1], tested[np.newaxis, :]
    train, test = data.pairs[~withheld[ends]], data.pairs[tested[ends]]
    dropped = len(data.pairs) - len(train) - len(test)
    return Split(name, train, test, scope & ~data.known, dropped=dropped)
