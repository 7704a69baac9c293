"""Models: from a training view to a score for every pair."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from mdbench.core.arrays import Array, Floats
from mdbench.core.component import Consumer
from mdbench.core.fitted import Fitted
from mdbench.core.training import Training

State = Mapping[str, Array]
Way = Literal["refit", "exact", "warm"]


class Model(Consumer):
    """A method that ranks miRNA-disease pairs. It defines `score` or, to keep more, `fit`."""

    kind = "model"
    needs: ClassVar[tuple[str, ...]] = ("similarities",)
    new_disease: ClassVar[bool] = False
    """Whether it can rank the miRNAs of a disease that has no training pair."""
    new_mirna: ClassVar[bool] = False
    """Whether it can rank the diseases of a miRNA that has no training pair."""
    deterministic: ClassVar[bool] = False
    """True if its scores do not depend on the seed. Any other gets no test from a single fit."""
    probabilities: ClassVar[bool] = False
    """True if its scores are probabilities, so that a stated threshold such as 0.5 applies."""
    leave_one_out: ClassVar[Way] = "refit"
    """What `start` and `resume` offer. "exact" is used only while similarities are fixed."""
    developed_on: ClassVar[tuple[str, ...]] = ()
    """Datasets on which its design or defaults were chosen. Its figures there are marked."""
    search_space: ClassVar[Mapping[str, Sequence[object]]] = {}
    """What `tune: true` tries: values for some parameters, with the default first."""
    external: ClassVar[bool] = False
    """True if its scores were made elsewhere. Reports show it as not run by mdbench."""
    runs_other_code: ClassVar[bool] = False
    """True if its parameters name code for it to run. It then counts as outside code."""
    uses_gpu: ClassVar[bool] = False
    """True if it computes on `train.device`. Each of its fits then gets a GPU, if there is one."""

    label: str | None = Field(None, exclude=True, repr=False)
    """What results call it. The default is its name."""
    reuse_fits: SkipJsonSchema[bool] = Field(False, exclude=True, repr=False)
    """For the host: its entry's `reuse`, under a name that its own parameters will not have."""

    @property
    def default_label(self) -> str:
        return self.label or self.name

    def score(self, train: Training) -> Floats:
        """Fit, and return a miRNAs x diseases matrix in which higher means likelier."""
        if type(self).fit is Model.fit:
            raise NotImplementedError(f"{type(self).__name__} defines neither `score` nor `fit`")
        return self.fit(train).matrix

    def fit(self, train: Training) -> Fitted:
        """As `score`, with any factors, history and files that are worth keeping."""
        return Fitted(self.score(train))

    def start(self, train: Training) -> State:
        """Fit without a whole block of pairs, and return what `resume` needs."""
        raise NotImplementedError

    def resume(self, train: Training, state: State) -> Floats:
        """Score as `score` would, given `state` from a view with a few pairs fewer."""
        raise NotImplementedError

    def method_identity(self) -> object:
        """What tells apart the methods that one class can run. Variants of a `focus` share it."""
        return None

    def memory(self, mirnas: int, diseases: int) -> int:
        """Roughly the most bytes that a fit allocates, beyond its view."""
        return 8 * (4 * mirnas * diseases + 2 * (mirnas**2 + diseases**2))


def fitting_method(model: type[Model]) -> str | None:
    """Which of `score` and `fit` a class means: the later defined, and `score` beside a `fit`."""
    own = (base for base in model.__mro__ if base is not Model)
    return next((name for base in own for name in ("score", "fit") if name in vars(base)), None)
