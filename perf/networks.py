"""The graph networks beside their authors' programs."""

from collections.abc import Iterator, Sequence
from functools import partial

import mdbench
from mdbench.host.sandbox import Sandbox
from perf.components import build, unit
from perf.timing import Row, once, ratio

AUTHORS = {
    "nimcgcn": 0.21,
    "mmgcn": 0.47,
    "gaemda": 0.56,
    "agaemd": 0.053,
    "minimda": 0.033,
    "mkgat": 0.35,
    "lagcn": 0.0025,
}
"""An epoch of the authors' program on this split, in fits of the PMFMDA stated baseline."""
MOST_TIMED = {"agaemd": 200}
"""Every epoch does the same work, and this one may run for thousands."""


def networks(_: Sequence[str]) -> Iterator[Row]:
    """Each graph network on hmdd2 against its authors' program (~ marks an extrapolation)"""
    # In a worker, as in a run: it has one thread, and keeps freed memory.
    with Sandbox() as sandbox:
        yield "model", "epochs", "fit, s", "units", "authors', units", "ratio"
        totals = [0.0, 0.0]
        for name, cost in AUTHORS.items():
            epochs = build("model", name).epochs
            timed = MOST_TIMED.get(name, epochs)
            seconds = sandbox.call(_fit, name, timed) * epochs / timed
            totals = [totals[0] + seconds, totals[1] + cost * epochs]
            shown = f"~{name}" if timed < epochs else name
            yield shown, epochs, *_compared(seconds, cost * epochs)
        yield "all seven", "", *_compared(*totals)


def _compared(seconds: float, authors: float) -> Row:
    return seconds, seconds / unit(), authors, ratio(authors, seconds / unit())


def _view(model: mdbench.Model) -> mdbench.Training:
    """The first holdout split, with its similarities already computed."""
    split = next(iter(build("protocol", "holdout").splits(mdbench.load("hmdd2"), 0)))
    train = mdbench.training_view("hmdd2", model, split.train)
    if "similarities" in model.inputs()[0]:
        _ = train.mirna_similarity, train.disease_similarity
    return train


def _fit(name: str, epochs: int) -> float:
    warm_up, model = (build("model", {"name": name, "epochs": count}) for count in (1, epochs))
    train = _view(model)
    warm_up.fit(train)  # The authors' times leave out imports too.
    return once(partial(model.fit, train))[0]
