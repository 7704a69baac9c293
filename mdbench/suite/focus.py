"""The author's own model, and its variants."""

from collections.abc import Mapping

from mdbench.core.model import Model
from mdbench.errors import suggest
from mdbench.suite.contenders import Contender
from mdbench.suite.problems import Mistake
from mdbench.suite.tuning import Tuned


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
