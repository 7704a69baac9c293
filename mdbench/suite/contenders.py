"""A suite's models, with their grids and tuning, and the author's own among them."""

import importlib.util
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mdbench.core.model import Model
from mdbench.errors import suggest
from mdbench.suite.components import Builder, Entry, Point, take, take_label
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.schema import ModelOptions, Range, TuneSection
from mdbench.suite.tuning import Tuned, choices, first_names, point_label, points


@dataclass(frozen=True)
class Contender:
    """One row of a comparison."""

    model: Model
    grid: str = ""
    """The label of the grid of which it is a point."""
    point: Point = field(default_factory=dict)


def build_contenders(builder: Builder, entry: Entry) -> Iterator[tuple[str, Contender]]:
    entry, label = take_label(entry)
    entry, taken = take(entry, "grid", "tune")
    options = validated(ModelOptions, taken, "a model")
    model = builder.build("model", entry)
    label = label or model.default_label
    if options.grid is None:
        yield label, Contender(_tuned(builder, model, options.tune, label))
        return
    with at("grid"):
        grid = points(options.grid)
        models = builder.make(model, grid)
    for point, at_point in zip(grid, models, strict=True):
        shown = first_names(point)
        own = point_label(label, shown)
        yield own, Contender(_tuned(builder, at_point, options.tune, own), label, shown)


def build_model(builder: Builder, entry: Entry) -> Model:
    """One model, which may have a label and be tuned."""
    (_, contender), *others = build_contenders(builder, entry)
    if others:
        raise Mistake("A `grid` is several models, and one is needed here. Use `tune`.", "grid")
    return contender.model


def _tuned(builder: Builder, model: Model, entry: object, label: str) -> Model:
    """`model` under `label`, with the tuning that `entry` asks for, if any."""
    if label != model.default_label and type(model).model_fields["label"].exclude:
        model = model.model_copy(update={"label": label})
    if entry is None or entry is False:
        return model
    with at("tune"):
        search = validated(TuneSection, {} if entry is True else entry, "`tune`")
        search = search.model_copy(update={"over": search.over or _default_space(model)})
        with at("metric"):
            metric = builder.build("metric", search.metric)
            if metric.threshold_rule not in (None, "test"):
                raise Mistake(
                    "Tuning cannot use a metric with a `threshold`. Use `optimistic-classification`"
                    ", which is then the best F1 on the inner folds, and sees no test pair."
                )
        if search.method == "optuna" and not importlib.util.find_spec("optuna"):
            raise Mistake("Optuna is not installed. Run `pip install optuna`.", "method")
        with at("over"):
            _check_ranges(search)
            return Tuned.over(model, search, metric, builder.folder)


def _default_space(model: Model) -> dict[str, list[object]]:
    space = {
        key: list(values)
        for key, values in model.search_space.items()
        if model.model_fields_set.isdisjoint(map(str.strip, key.split(",")))
    }
    if not space:
        cause = "is set by this entry" if model.search_space else "is empty"
        raise Mistake(
            f"The default search space of model '{model.name}' {cause}. Say what to try, as in "
            "`tune: {over: {rank: [10, 50]}}`."
        )
    return space


def _check_ranges(search: TuneSection) -> None:
    ranges = [values for values in search.over.values() if isinstance(values, Range)]
    if any(each.low >= each.high or (each.log and each.low <= 0) for each in ranges):
        raise Mistake("A range needs `low` below `high`, and above 0 if it has `log`.")
    if search.method == "grid":
        if ranges:
            raise Mistake("A range needs `method: optuna`. For a grid, list the values.")
        points(choices(search))


def variants_of(focus: str, models: Mapping[str, Contender]) -> list[str]:
    """The labels of the other entries, and of the grid points, that run the method of `focus`."""
    _check(focus, models)
    own = _untuned(models[focus].model)
    others = {label: _untuned(each.model) for label, each in models.items() if label != focus}
    return [
        label
        for label, other in others.items()
        if isinstance(other, type(own)) and other.method_identity() == own.method_identity()
    ]


def _check(focus: str, models: Mapping[str, Contender]) -> None:
    points = {label: each.grid for label, each in models.items() if each.grid}
    entries = [label for label in models if label not in points]
    if focus in entries:
        return
    if focus in (*points, *points.values()):
        raise Mistake(
            f"'{focus}' belongs to a grid, whose points are compared on the test folds. Add an "
            "entry with the parameters that you stand by, or with `tune`, and name its label."
        )
    labelled = [f"'{label}'" for label in entries if models[label].model.name == focus]
    hint = f"It is labelled {' or '.join(labelled)}." if labelled else suggest(focus, entries)
    raise Mistake(f"`focus` is the label of one of the `models`, and none is '{focus}'. {hint}")


def _untuned(model: Model) -> Model:
    return model.model if isinstance(model, Tuned) else model
