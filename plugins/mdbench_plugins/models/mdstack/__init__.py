"""mdstack: a small network stacked on many simple predictors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, get_args

from pydantic import Field

from mdbench import Fitted, Floats, Model, State, Training

if TYPE_CHECKING:
    from mdbench_plugins.models.mdstack.stack import Stack

SideGroup = Literal[
    "mirna-names",
    "disease-names",
    "disease-text",
    "semantic",
    "mesh",
    "sequence",
    "family",
    "cluster",
    "targets",
    "expression",
    "mirna-similarity",
    "disease-similarity",
]
Group = Literal[SideGroup, "recipe", "reports", "profiles", "regression"]


class MdStack(Model):
    """mdbench's own model: a small neural network that weighs many simple predictors.

    It cuts its training data as it will be tested (random pairs, unseen papers, later papers, new
    entities), describes every pair from what is left, and learns which were held out. It reads the
    papers and whatever side data a dataset has. New and studied entities are scored on one scale.
    """

    name = "mdstack"
    wants = get_args(SideGroup)
    new_disease = True
    new_mirna = True
    leave_one_out = "warm"
    developed_on = ("hmdd2", "hmdd2-clean", "hmdd3.2", "hmdd3.2-788x374", "hmdd3.2-853x591")

    folds: int = Field(10, ge=2, le=100)
    """The most inner folds. Each builds the features once, so this sets most of the cost."""
    epochs: int = Field(8, ge=1, le=1000)
    """Passes of the network over the labelled pairs."""
    without: tuple[Group, ...] = ()
    """Groups of features to leave out, to see what each brings."""

    def inputs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        needs = () if "recipe" in self.without else self.needs
        return needs, tuple(name for name in self.wants if name not in self.without)

    def fit(self, train: Training) -> Fitted:
        return self._stack(train).fit()

    def start(self, train: Training) -> State:
        return self._stack(train).state()

    def resume(self, train: Training, state: State) -> Floats:
        """Keep the networks, and describe the pairs afresh."""
        return self._stack(train).resumed(state)

    def _stack(self, train: Training) -> Stack:
        # These load SciPy.
        from mdbench_plugins.models.mdstack.descriptions import Describer
        from mdbench_plugins.models.mdstack.stack import Stack

        return Stack(train, self.folds, self.epochs, Describer(self.without))

    def memory(self, mirnas: int, diseases: int) -> int:
        return 130 * mirnas * diseases + 40 * (mirnas**2 + diseases**2) + 250_000_000
