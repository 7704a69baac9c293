"""Which features describe a pair, given what was held out. All come from one view."""

from collections.abc import Collection, Iterable

import numpy as np

from mdbench import Axis, Cut, Floats, Ints, Training
from mdbench_plugins.models.mdstack.descriptions import Describer
from mdbench_plugins.models.mdstack.graphs import nearest
from mdbench_plugins.models.mdstack.logistic import popularity
from mdbench_plugins.models.mdstack.paper_features import Attention
from mdbench_plugins.models.mdstack.sides import Features, Side

NEW_SIDES: dict[Cut, tuple[Axis, ...]] = {
    "mirnas": ("mirna",),
    "diseases": ("disease",),
    "both": ("mirna", "disease"),
}
"""The cuts that hold out whole entities."""


def features(view: Training, cut: Cut, describer: Describer, growth: float = 1) -> Features:
    """Named matrices that broadcast to miRNAs x diseases."""
    without, new = describer.without, NEW_SIDES.get(cut, ())
    mirna_odds, disease_odds = popularity(view.known)
    odds: dict[Axis, tuple[Floats, Floats]] = {
        "mirna": (mirna_odds, disease_odds),
        "disease": (disease_odds, mirna_odds),
    }
    for axis, (row_odds, column_odds) in odds.items():
        description = describer.describe(view, axis)
        graphs = dict(description.graphs)
        if "recipe" not in without and (axis in new or not new):
            graphs["recipe"] = nearest(view.similarities(axis).integrated)
        links = np.ascontiguousarray(view.profiles(axis), dtype=np.float32)
        side = Side(links, row_odds, column_odds, description, graphs, growth)
        if axis in new:
            found = _of_new(side, without)
        elif new:
            found = side.degrees()
        elif cut == "given":
            found = _of_any(side, without)
        elif view.reports is None or "reports" in without or cut == "pairs":
            found = _of_studied(side, without)
        else:
            found = _of_reported(side, _attention(view.reports, view.shape, axis), without)
        for group in (description.traits.items(), found):
            for name, values in group:
                matrix = values[:, None] if values.ndim == 1 else values
                yield f"{axis} {name}", matrix if axis == "mirna" else matrix.T


def table(matrices: Iterable[Floats], mirnas: Ints, diseases: Ints) -> Floats:
    """Pairs x features. A matrix of one row or one column stands for all of them."""
    columns = []
    for matrix in matrices:
        if matrix.shape[1] == 1:
            columns.append(matrix[:, 0].take(mirnas))
        elif matrix.shape[0] == 1:
            columns.append(matrix[0].take(diseases))
        else:
            columns.append(matrix[mirnas, diseases])
    return np.array(columns, dtype=np.float32).T


def _of_studied(side: Side, without: Collection[str]) -> Features:
    yield from side.degrees()
    yield from side.lifts()
    if "profiles" not in without:
        yield from side.profiles()
    if "regression" not in without:
        yield from side.regression(studied=True, profiles="profiles" not in without)


def _of_reported(side: Side, attention: Attention, without: Collection[str]) -> Features:
    yield from side.degrees()
    yield from side.neighbours()
    yield from attention.totals()
    yield from attention.career()
    yield from attention.tastes(side.description.traits)
    yield from attention.lifts({**side.graphs, "companions": attention.companions()})
    if "profiles" not in without:
        yield from attention.profiles()


def _of_new(side: Side, without: Collection[str]) -> Features:
    yield from side.neighbours()
    yield from side.votes()
    yield from side.lifts()
    if "regression" not in without:
        yield from side.regression(studied=False, profiles=False)


def _of_any(side: Side, without: Collection[str]) -> Features:
    yield "studied", np.sign(side.size)
    yield from side.degrees()
    yield from side.neighbours()
    yield from side.lifts()
    if "profiles" not in without:
        yield from side.profiles()


def _attention(reports: Ints, shape: tuple[int, int], axis: Axis) -> Attention:
    papers, mirnas, diseases = reports.T
    if axis == "mirna":
        return Attention(papers, mirnas, diseases, shape)
    return Attention(papers, diseases, mirnas, (shape[1], shape[0]))
