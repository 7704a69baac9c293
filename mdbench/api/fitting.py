"""One model on one dataset, for a notebook or an analysis."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.component import Consumer
from mdbench.core.dataset import Data
from mdbench.core.fitted import Fitted
from mdbench.core.recipe import Recipe
from mdbench.core.settings import DeviceChoice, device_setting
from mdbench.core.training import Training
from mdbench.errors import InputError
from mdbench.host.guard import guarding
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.untested_fits import Request, fit_one
from mdbench.runner.views import view_of
from mdbench.suite.components import Entry
from mdbench.suite.contenders import build_model
from mdbench.suite.read import SuiteSource, builder_for
from mdbench.suite.recipes import build_recipe


def fit(
    dataset: Entry,
    model: Entry,
    pairs: Ints | None = None,
    similarity: Entry | Recipe = "leak-free",
    seed: int = 0,
    plugins: Iterable[Path | str] = (),
    *,
    file: SuiteSource | None = None,
    suite: str | None = None,
    cache: Path | str | None = None,
    time_limit: float | None = None,
    refit: bool = False,
    debug: bool = False,
    device: DeviceChoice | None = None,
) -> Fitted:
    """Fit `model` on `pairs` of `dataset`, by default all, in a worker and through the store.

    With `file`, the dataset, the model and the recipe may be labels of that suite.
    """
    builder, settings = builder_for(file, suite, plugins)
    settings = replace(
        settings,
        cache=settings.cache if cache is None else Path(cache).absolute(),
        time_limit=time_limit or settings.time_limit,
        refit=refit or settings.refit,
        debug=debug or settings.debug,
        device=settings.device if device is None else device_setting(device),
    )
    chosen, recipe = build_model(builder, model), build_recipe(builder, similarity)
    with guarding(settings) as guard:
        loaded = LoadedDataset(builder.build("dataset", dataset), guard=guard)
        known = _known(loaded.data, pairs)
        has_all = np.array_equal(known, loaded.data.known)
        return fit_one(Request(loaded, chosen, known, whole_papers=has_all), recipe, seed, settings)


def training_view(
    dataset: Entry,
    model: Entry,
    pairs: Ints | None = None,
    similarity: Entry | Recipe = "leak-free",
    seed: int = 0,
    plugins: Iterable[Path | str] = (),
    *,
    as_in_a_run: bool = False,
) -> Training:
    """The view that `model` gets of `dataset` when it is trained on `pairs`, by default all.

    Like `pairs`, it is in the dataset's order, unless `as_in_a_run` asks for the order of a run.
    """
    builder, _ = builder_for(plugins=plugins)
    consumer = model if isinstance(model, Consumer) else build_model(builder, model)
    loaded, recipe = (
        LoadedDataset(builder.build("dataset", dataset)),
        build_recipe(builder, similarity),
    )
    return view_of(loaded, consumer, recipe, _known(loaded.data, pairs), seed, not as_in_a_run)


def _known(data: Data, pairs: Ints | None) -> Mask:
    if pairs is None:
        return data.known
    rows = np.asarray(pairs)
    is_indices = rows.dtype.kind in "iu" and rows.ndim == 2 and rows.shape[1] == 2
    if not is_indices or (rows < 0).any() or (rows >= data.shape).any():
        raise InputError("`pairs` must be rows of a miRNA's and a disease's index, from 0.")
    return mask_of(rows, data.shape)
