"""A network for each kind of pair that is asked about, and their scores on one scale."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from mdbench import Cut, Fitted, Floats, Mask, Skip, State, Training, Validation, derive_seed
from mdbench_plugins.models.mdstack.descriptions import Describer
from mdbench_plugins.models.mdstack.features import NEW_SIDES, features, table
from mdbench_plugins.models.mdstack.logistic import log_sigmoid, popularity
from mdbench_plugins.models.mdstack.network import Examples, Network, fit_network
from mdbench_plugins.models.mdstack.stacking_sets import (
    USUAL_SHARE,
    StackingSet,
    scope,
    stacking_sets,
)
from mdbench_plugins.models.mdstack.trees import Scorer, with_trees

_PAIRS_AT_ONCE = 8192
_LARGE = 2_000_000
_MOST_FOLDS: dict[Cut, int] = {"latest": 6, "mirnas": 5, "diseases": 5, "both": 5}
_FOLDS_ASIDE = 3
"""For new entities, where they are not the question."""
_MOST_COLD_EPOCHS = 3
"""A cold fold has one example of each entity's degree, which more passes would learn by heart."""
_DECAY: dict[Cut, float] = {"pairs": 1, "papers": 4, "given": 4}
_STRONG_DECAY = 10
"""Periods and whole entities give few independent examples, so these stay near the regression."""


@dataclass(frozen=True, eq=False)
class Stack:
    """One fit of mdstack. A network is named by the cut that it learns from."""

    train: Training
    folds: int
    epochs: int
    describer: Describer

    def fit(self) -> Fitted:
        """Only the networks whose pairs are asked for are trained."""
        scorers: dict[Cut, Scorer] = {}
        history = []
        for cut, cells in self._duties.items():
            if not (cells & self.train.queries).any() or not (examples := self._examples(cut)):
                continue
            network, losses = self._learn(cut, examples)
            scorers[cut] = network.log_odds
            if cut == "given":
                scorers[cut] = with_trees(network.log_odds, examples, self.train.rng())
            new = NEW_SIDES.get(cut, ())
            kind = {"new_mirna": int("mirna" in new), "new_disease": int("disease" in new)}
            for epoch, loss in enumerate(losses, start=1):
                history.append({"epoch": epoch, "loss": loss, **kind})
        return Fitted(self._scores(scorers), history=history)

    def state(self) -> State:
        """The weights of every network that this view, or one with more pairs, could need."""
        state: dict[str, Floats] = {}
        for cut in self._duties:
            if examples := self._examples(cut):
                network, _ = self._learn(cut, examples)
                state |= {f"{cut}.{name}": values for name, values in asdict(network).items()}
        return state

    def resumed(self, state: State) -> Floats:
        scorers: dict[Cut, Scorer] = {}
        for cut in self._duties:
            prefix = f"{cut}."
            own = {key.removeprefix(prefix): state[key] for key in state if key.startswith(prefix)}
            if own:
                scorers[cut] = Network(**own).log_odds
        return self._scores(scorers)

    @cached_property
    def _question(self) -> Cut:
        """The protocol's cut, or random pairs where the training data cannot be cut that way."""
        if self.train.cut != "pairs" and self._validation(self.train.cut):
            return self.train.cut
        return "pairs"

    @cached_property
    def _duties(self) -> dict[Cut, Mask]:
        """The pairs that each network scores. Every pair has one."""
        known, question = self.train.known, self._question
        if question == "given":
            return {question: scope(known, question)}
        studied: Cut = "pairs" if question in NEW_SIDES else question
        cuts: tuple[Cut, ...] = studied, "mirnas", "diseases"
        duties = {cut: scope(known, cut) for cut in cuts}
        # Unless pairs of two new entities are the question, one of them is taken for a rare one.
        both_new: Cut = question if question in NEW_SIDES else "diseases"
        duties[both_new] = scope(known, "both") | duties.get(both_new, False)
        return duties

    def _validation(self, cut: Cut) -> list[Validation]:
        folds = min(self.folds, _MOST_FOLDS.get(cut, self.folds))
        if cut in NEW_SIDES and cut != self.train.cut:
            folds = min(folds, _FOLDS_ASIDE)
        try:
            return [fold for fold in self.train.validation(folds, cut=cut) if fold.cut == cut]
        except Skip:
            return []

    def _examples(self, cut: Cut) -> Examples | None:
        """Labelled pairs, each described from its own fold. None if too little can be held out."""
        rng = np.random.default_rng(derive_seed(self.train.seed, cut))

        def examples_of(each: StackingSet) -> Examples:
            named = features(each.view, cut, self.describer, each.growth)
            described = table((matrix for _, matrix in named), each.mirnas, each.diseases)
            return Examples(described, each.labels, each.offsets, each.weights)

        parts = self.train.map(examples_of, stacking_sets(self.train, self._validation(cut), rng))
        return Examples(*map(np.concatenate, zip(*parts, strict=True))) if parts else None

    def _learn(self, cut: Cut, examples: Examples) -> tuple[Network, list[float]]:
        rng = np.random.default_rng(derive_seed(self.train.seed, cut, "network"))
        epochs = min(self.epochs, _MOST_COLD_EPOCHS) if cut in NEW_SIDES else self.epochs
        return fit_network(examples, epochs, _DECAY.get(cut, _STRONG_DECAY), rng)

    def _scores(self, scorers: Mapping[Cut, Scorer]) -> Floats:
        """Each pair's log chance of being among the next tenth of the pairs."""
        log_share = np.float32(np.log(USUAL_SHARE))
        scores = log_sigmoid(np.add.outer(*popularity(self.train.known))) + log_share
        for cut, cells in self._duties.items():
            if cut in scorers and cells.any():
                scores[cells] = log_sigmoid(self._log_odds(scorers[cut], cut, cells))
                if cut in NEW_SIDES:  # Its folds hid all of an entity's pairs, not a tenth.
                    scores[cells] += log_share
        if self._question != "given":
            _level_new_rows(scores, self.train.known)
            _level_new_rows(scores.T, self.train.known.T)
        return scores

    def _log_odds(self, scorer: Scorer, cut: Cut, cells: Mask) -> Floats:
        # Half precision halves what a large dataset needs, and is far finer than the noise.
        matrices = [
            each.astype(np.float16) if each.size > _LARGE else each
            for _, each in features(self.train, cut, self.describer)
        ]
        places = np.flatnonzero(cells)
        blocks = np.array_split(places, -(-len(places) // _PAIRS_AT_ONCE))
        tables = (table(matrices, *np.divmod(block, cells.shape[1])) for block in blocks)
        return np.concatenate([scorer(each) for each in tables])


def _level_new_rows(scores: Floats, known: Mask) -> None:
    """Shift the rows with no pair, so that on average they expect what the least studied do.

    A cold network learned from typical entities. One that nobody has reported is not typical.
    """
    degrees, studied = known.sum(axis=1), known.any(axis=0)
    new = degrees == 0
    if new.any() and not new.all():
        rarest = degrees == degrees[~new].min()
        wanted, found = (np.exp(scores[rows][:, studied]).mean() for rows in (rarest, new))
        scores[new] += np.log(wanted / found)
