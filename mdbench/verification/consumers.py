"""Trials of the components that are handed a training view: models and similarities."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mdbench.core.arrays import Array, Floats, Ints, digest
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model, checked_scores
from mdbench.core.recipe import Ingredient
from mdbench.core.similarity import AXES, Axis, Similarity
from mdbench.core.training import Training, compute_part
from mdbench.errors import InputError, Skip
from mdbench.plan.baked_kernel import baked_kernel
from mdbench.plan.loading import LoadedDataset
from mdbench.plan.view import grant, training_view
from mdbench.verification.leaks import LIMIT, resemblance
from mdbench.verification.sample import TINY, Stripped
from mdbench.verification.trial import (
    COMMON,
    CaseName,
    Check,
    Output,
    Setting,
    Trial,
    output_check,
    require,
    require_at_hand,
    same,
)

_Consumer = TypeVar("_Consumer", Model, Similarity)
_ROUNDING = 1e-4  # Wide enough for a shortcut that works in float32.


class ConsumerTrial(Trial[_Consumer]):
    takes_data = True

    @abstractmethod
    def layout(self) -> list[tuple[Axis, Axis]]:
        """What the rows and columns of each matrix of `matrices` stand for."""

    def matrices(self, train: Training) -> Output:
        return self.run(train)

    def excuse(self, whole: Training) -> None:
        """Raise `Skip` if a resemblance to the real data would prove nothing."""

    def view(self, dataset: Dataset) -> Training:
        return training_view(dataset, self.component)

    @cached_property
    def whole(self) -> Training:
        return self.view(self.dataset)

    def case(self, name: CaseName) -> Training:
        if name == "tiny":
            return self.view(TINY)
        pairs = self.whole.pairs
        held_out = {"first": pairs[::7], "second": pairs[3::7], "cold": pairs[(pairs < 2).any(1)]}
        return self.whole.without(held_out[name])

    def handed(self, case: Training) -> Iterable[Array]:
        yield from (case.known, case.associations, case.pairs, case.queries, case.negatives)
        yield from case.side.values()
        if case._context.recipe:
            yield from (case.mirna_similarity, case.disease_similarity)

    def shared_checks(self) -> list[Check]:
        return [*COMMON, *([_OPTIONAL] if self.component.inputs()[1] else [])]


class ModelTrial(ConsumerTrial[Model]):
    def checks(self) -> Sequence[Check]:
        model = self.component
        return [
            output_check(
                "`score` must return a finite miRNAs x diseases matrix, whatever the dataset, "
                "from the inputs that `needs` declares."
            ),
            *self.shared_checks(),
            *([_COLD_START] if model.new_disease or model.new_mirna else []),
            *([_SHORTCUT] if model.leave_one_out != "refit" else []),
            _LEAKS,
        ]

    def layout(self) -> list[tuple[Axis, Axis]]:
        return [AXES]

    def run(self, case: Training) -> Output:
        return [checked_scores(self.component.score(case), case.shape)]


class SimilarityTrial(ConsumerTrial[Similarity]):
    def checks(self) -> Sequence[Check]:
        return [
            output_check(
                "`compute` must return `Part.of(matrix)` for each of `axes`: square, symmetric "
                "and finite, with NaN where it is undefined."
            ),
            *self.shared_checks(),
            *([] if self.component.uses_pairs else [_IGNORES_PAIRS]),
            _LEAKS,
        ]

    def layout(self) -> list[tuple[Axis, Axis]]:
        return [(axis, axis) for axis in self.component.axes]

    def matrices(self, train: Training) -> Output:
        return self.run(train)[::2]

    def excuse(self, whole: Training) -> None:
        if self.component.uses_pairs or not self.component.files():
            return
        output = self.run(whole)
        for axis, values, defined in zip(
            self.component.axes, output[::2], output[1::2], strict=True
        ):
            cause = baked_kernel(values, defined, whole.profiles(axis))
            require(not cause, f"Its file would leak held-out pairs: {cause}")
        raise Skip(
            "It is a fixed matrix from a declared file. It holds no kernel of the pairs, but the "
            "audit cannot tell whether it was derived from them in another way."
        )

    def run(self, case: Training) -> Output:
        output: Output = []
        for axis in self.component.axes:
            part = compute_part(Ingredient(self.component.name, self.component), case, axis)
            require(part.defined.dtype == bool, "`defined` is not a Boolean mask.")
            require(not part.values[~part.defined].any(), "It is not 0 where it is undefined.")
            require(same([part.values], [part.values.T], 1e-3), "It is not symmetric.")
            output += [part.values, part.defined]
        return output


def _without_wanted(trial: ConsumerTrial[Any], setting: Setting) -> str | None:
    needs = trial.component.inputs()[0]
    try:
        trial.run(trial.view(Stripped(inner=trial.dataset, kept=needs)))
    except Skip as refusal:
        return f"It declines, with a reason: {refusal}"
    return None


def _ignores_pairs(trial: SimilarityTrial, setting: Setting) -> None:
    no_pairs = trial.run(trial.whole.without(trial.whole.pairs))
    require(same(trial.first, no_pairs), "It declares `uses_pairs = False`, but follows the pairs.")


def _cold_start(trial: ModelTrial, setting: Setting) -> None:
    model, whole = trial.component, trial.whole
    for index, ability in enumerate(("new_mirna", "new_disease")):
        if not getattr(model, ability):
            continue
        new = np.arange(0, whole.shape[index] - 1, 5)
        train = whole.without(whole.pairs[np.isin(whole.pairs[:, index], new)])
        scores = trial.run(train)[0]
        lists = np.moveaxis(scores, index, 0)[new]
        require(
            np.ptp(lists, axis=1).max() > 1e-9 * np.abs(scores).max(),
            f"It declares `{ability}`, but gives all of a new entity's pairs the same score.",
        )
        # Scores can vary through a random start alone. That shows if another seed reorders them
        # while it leaves the order of the other scores as it was.
        reseeded = trial.run(replace(train, seed=train.seed + 1, _similarities={}))[0]
        rest = [np.delete(each, new, axis=index) for each in (scores, reseeded)]
        require(
            _agreement(lists, np.moveaxis(reseeded, index, 0)[new]) > 0.2
            or _agreement(*rest) < 0.5,
            f"It declares `{ability}`, but a new entity's scores come from the seed alone.",
        )


def _shortcut(trial: ModelTrial, setting: Setting) -> str | None:
    model, whole = trial.component, trial.whole
    if model.leave_one_out == "exact":
        whole = _with_similarities_fixed(whole)
    block: Ints = whole.pairs[5::41][:4]
    state = model.start(whole.without(block))
    before, agreements = digest(*state.values()), []
    for pair in block[:2]:
        train = whole.without(pair[None])
        resumed = checked_scores(model.resume(train, state), train.shape)[train.queries]
        require(digest(*state.values()) == before, "`resume` changed the state that it was given.")
        refitted = trial.run(train)[0][train.queries]
        if model.leave_one_out == "exact":
            require(same([refitted], [resumed], _ROUNDING), "`resume` differs from `score`.")
            continue
        # A warm start need be no nearer to a refit than two refits are to each other.
        reseeded = trial.run(replace(train, seed=train.seed + 1))[0][train.queries]
        agreements.append(agreement := _agreement(refitted, resumed))
        require(
            agreement > _agreement(refitted, reseeded) - 0.1,
            f"`resume` and `score` rank pairs differently (Spearman {agreement:.2f}).",
        )
    return f"Spearman {min(agreements):.3f} with a refit." if agreements else None


def _with_similarities_fixed(train: Training) -> Training:
    if not train._context.recipe:
        return train
    fixed = {
        (axis, label): part
        for axis in AXES
        for label, part in train.similarities(axis).parts.items()
    }
    return Training(replace(train._context, fixed=fixed), train.known, train.seed)


def _agreement(one: Floats, other: Floats) -> float:
    """Spearman's correlation, taken as 0 if either side is constant."""
    left, right = _centred_ranks(one), _centred_ranks(other)
    return float(left @ right / (np.linalg.norm(left) * np.linalg.norm(right) or 1))


def _centred_ranks(values: Floats) -> Floats:
    _, place, ties = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - ties / 2)[place] - values.size / 2)


def _leaks(trial: ConsumerTrial[Any], setting: Setting) -> str:
    dataset = setting.dataset or setting.default_dataset
    if dataset.simulated:
        raise Skip("It needs real data, of which a method might have a copy. Use --dataset.")
    if not setting.dataset:
        loaded = LoadedDataset(dataset)
        access = grant(loaded, [trial.component], setting.recipe)
        sides = [loaded.available[name] for name in (*access.side, *access.recipe_side)]
        try:
            require_at_hand([*dataset.files(), *(file for side in sides for file in side.files)])
        except Skip as lack:
            raise Skip(f"{lack} Run `mdbench fetch {dataset.name}`, or use --dataset.") from lack
    where = dataset.default_label
    try:
        whole = trial.view(dataset)
        evidence = resemblance(trial.matrices, trial.layout(), whole)
    except (Skip, InputError) as refusal:
        raise Skip(f"It declined {where}: {refusal}") from refusal
    if evidence is None:
        return f"On {where}, its output follows the training view exactly."
    if evidence.z >= LIMIT:
        trial.excuse(whole)
    require(
        evidence.z < LIMIT,
        f"Shuffling the rows and columns of {where} shows that it knows {evidence.of} from "
        f"somewhere other than its training view (z = {evidence.z:.0f}, limit {LIMIT}).",
    )
    remark = " What it knows beyond its view comes from the spelling of names."
    return f"On {where}, z = {evidence.z:.1f} (limit {LIMIT}).{remark * evidence.reads_spelling}"


_OPTIONAL = Check(
    "optional",
    _without_wanted,
    "A dataset may lack what `wants` lists. Use `train.side.get(name)`, or move it to `needs`.",
)
_IGNORES_PAIRS = Check(
    "abilities", _ignores_pairs, "Remove `uses_pairs = False`.", after=("repeatable",)
)
_COLD_START = Check(
    "abilities",
    _cold_start,
    "Withdraw the declaration, so that such protocols skip it, or carry scores over from similar "
    "entities.",
    after=("cold",),
)
_SHORTCUT = Check(
    "shortcut",
    _shortcut,
    'Make `resume` fit the view that it is given, or declare `leave_one_out = "refit"`.',
    after=("repeatable",),
)
_LEAKS = Check(
    "leaks",
    _leaks,
    "Take pairs and similarities from `train` alone (a program: from input/), never from a copy "
    "of the dataset or a saved kernel. Other knowledge of the entities belongs in side data.",
    after=(),
)
