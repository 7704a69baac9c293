"""The keys of a suite file."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from mdbench.core.settings import TIME_LIMIT

Entries = list[Any]
Values = Annotated[list[Any], Field(min_length=1)]


def _dotted(grid: object) -> object:
    """{settings: {a: [1, 2]}} as {"settings.a": [1, 2]}."""
    if not isinstance(grid, dict):
        return grid
    flat: dict[str, object] = {}
    for key, values in grid.items():
        inner = _dotted(values)
        if isinstance(inner, dict) and inner and all(map(_is_searched, inner.values())):
            flat |= {f"{key}.{name}": each for name, each in inner.items()}
        else:
            flat[key] = values
    return flat


def _is_searched(values: object) -> bool:
    """A list of values or a range, and not one end of a range."""
    return isinstance(values, list | dict)


Grid = Annotated[dict[str, Values], Field(min_length=1), BeforeValidator(_dotted)]


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        alias_generator=lambda name: name.replace("_", "-"),
        populate_by_name=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )


class Expectation(Section):
    """A figure that `mdbench check` holds a run to. A label left out matches every label."""

    dataset: str | None = None
    similarity: str | None = None
    model: str
    protocol: str | None = None
    metric: str
    value: float
    tolerance: float = Field(ge=0)
    source: str = ""
    """Where the figure was published."""
    known_miss: str = ""
    """Why the figure is not met. The check then fails if it is."""


class Range(Section):
    """An interval that Optuna samples. Whole-number ends give whole numbers."""

    low: int | float
    high: int | float
    log: bool = False


class TuneSection(Section):
    """A search on inner folds of each split's training pairs."""

    over: Annotated[dict[str, Values | Range], Field(min_length=1), BeforeValidator(_dotted)] = {}
    """The default is the model's own search space, less the parameters that its entry sets."""
    method: Literal["grid", "optuna"] = "grid"
    trials: int = Field(20, ge=1, le=1000)
    """How many points Optuna tries."""
    folds: int = Field(3, ge=1, le=20)
    """With 1, a fifth of the training data is held out once."""
    metric: Any = "auc"


class ModelOptions(Section):
    """What a model's entry may hold beside its name, label and parameters."""

    grid: Grid | None = None
    tune: Any = None


class ProtocolOptions(Section):
    """What a protocol's entry may hold beside its name, label, parameters, `keep` and `noise`."""

    grid: Grid | None = None


class JoinSection(Section):
    name: str
    """A shipped board, or a results folder."""
    models: Annotated[list[str], Field(min_length=1)] | None = None
    """The labels of the methods to take. The default is all of them."""


class FusionSection(Section):
    parts: Values
    fusion: Literal["fill", "mean", "weights"] = "fill"
    weights: list[Annotated[float, Field(gt=0)]] = []


class RecipeSection(Section):
    name: str | None = None
    label: str | None = None
    mirna: Any
    disease: Any
    all_pairs: bool = False
    """Compute it from all pairs, as papers do. This leaks, and its figures are marked."""


class SuiteSection(Section):
    description: str = ""
    join: Any = None
    """A board or a results folder, whose methods join the comparison without being fitted."""
    datasets: Entries = []
    similarities: Values = ["leak-free"]
    models: Entries = []
    focus: str | None = None
    """The label of your own model. The others are tested against it."""
    protocols: Values = ["kfold"]
    metrics: Values = ["auc", "ap", "ap-all", "disease-auc"]
    analyses: Entries = []
    seed: int = Field(0, ge=0, lt=2**32)
    seeds: int = Field(1, ge=1, le=100)
    """How many times each split is fitted, each time with another seed for the model."""
    time_limit: float = Field(TIME_LIMIT, gt=0, le=30 * 86400)
    """Seconds that one fit may take."""
    keep_scores: bool = False
    """Write each split's whole score matrix under `scores/`."""
    keep_fits: bool = False
    """Write each split's `Fitted` under `fits/`, with its history, files and printed output."""
    expect: Entries = []


class FileSection(Section):
    plugins: list[str] = []
    suites: dict[str, Any] = Field(min_length=1)
