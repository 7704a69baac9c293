"""A suite's models, with their grids and tuning."""

import importlib.util
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mdbench.core.metric import Metric
from mdbench.core.model import Model
from mdbench.suite.components import Builder, Entry, take, take_label
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.schema import ModelOptions, Range, TuneSection

MAX_GRID = 1000
Point = Mapping[str, Any]


def varied(model: Model, point: Point, context: dict[str, Any] | None = None) -> Model:
    """`model` at a point. A key such as "a,b" sets several parameters to one value."""
    changes = {
        name.strip().replace("-", "_"): value
        for key, value in point.items()
        for name in key.split(",")
    }
    kept = {name: getattr(model, name) for name in model.model_fields_set}
    return validated(type(model), {**kept, **changes}, f"model '{model.name}'", context)


def points(grid: Mapping[str, Sequence[Any]]) -> list[Point]:
    if (size := math.prod(map(len, grid.values()))) > MAX_GRID:
        raise Mistake(f"A grid of {size:,} points is past the limit of {MAX_GRID:,}. Thin it.")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


@dataclass(frozen=True)
class Tuning:
    search: TuneSection
    metric: Metric
    folder: Path

    def listed(self) -> dict[str, list[Any]]:
        """Each parameter's choices, or the two ends of its range."""
        return {
            key: [values.low, values.high] if isinstance(values, Range) else values
            for key, values in self.search.over.items()
        }

    def apply(self, model: Model, point: Point) -> Model:
        return varied(model, point, {"folder": self.folder})


@dataclass(frozen=True)
class Contender:
    """One row of a comparison."""

    model: Model
    tuning: Tuning | None = None
    grid: str = ""
    point: Point = field(default_factory=dict)

    def variants(self) -> list[Model]:
        """The model, and the model with each value that tuning may give a parameter."""
        if not (tuning := self.tuning):
            return [self.model]
        singles = [{key: value} for key, values in tuning.listed().items() for value in values]
        return [self.model, *(tuning.apply(self.model, single) for single in singles)]


def build_contenders(builder: Builder, entry: Entry) -> Iterator[tuple[str, Contender]]:
    entry, label = take_label(entry)
    entry, taken = take(entry, "grid", "tune")
    options = validated(ModelOptions, taken, "a model")
    model = builder.build("model", entry)
    label = label or model.default_label
    with at("tune"):
        tuning = None if options.tune is None else _tuning(builder, model, options.tune)
    if options.grid is None:
        yield label, Contender(model, tuning)
        return
    with at("grid"):
        for point in points(options.grid):
            shown = {key.split(",")[0].strip(): value for key, value in point.items()}
            values = ", ".join(f"{name}={value}" for name, value in shown.items())
            at_point = varied(model, point, {"folder": builder.folder, "build": builder.build})
            yield f"{label}[{values}]", Contender(at_point, tuning, label, shown)


def _tuning(builder: Builder, model: Model, entry: object) -> Tuning:
    search = validated(TuneSection, entry, "`tune`")
    with at("metric"):
        tuning = Tuning(search, builder.build("metric", search.metric), builder.folder)
    ranges = [values for values in search.over.values() if isinstance(values, Range)]
    if search.method == "optuna" and not importlib.util.find_spec("optuna"):
        raise Mistake("Optuna is not installed. Run `pip install optuna`.", "method")
    with at("over"):
        if any(each.low >= each.high or (each.log and each.low <= 0) for each in ranges):
            raise Mistake("A range needs `low` below `high`, and above 0 if it has `log`.")
        if search.method == "grid":
            if ranges:
                raise Mistake("A range needs `method: optuna`. For a grid, list the values.")
            points(tuning.listed())
        Contender(model, tuning).variants()
    return tuning
