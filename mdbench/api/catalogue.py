"""What is on offer, and its data."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from mdbench.core.component import Component, how_to_install
from mdbench.core.dataset import Data
from mdbench.core.sources import fetch_all
from mdbench.drawing.terminal import say
from mdbench.host.registry import OFFERED, Registry, summary_of
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.components import Builder, Entry

if TYPE_CHECKING:
    import pandas as pd


def load(dataset: Entry, plugins: Iterable[Path | str] = ()) -> Data:
    """A dataset's names and known pairs."""
    return _open(dataset, plugins).data


def fetch(dataset: Entry, plugins: Iterable[Path | str] = ()) -> pd.DataFrame:
    """Make sure that a dataset's files, side data included, are at hand and unaltered."""
    import pandas as pd

    loaded = _open(dataset, plugins)
    side_files = (file for side in loaded.available.values() for file in side.files)
    fetched = fetch_all([*loaded.dataset.files(), *side_files])
    rows = [(str(path), source.sha256, source.credit) for source, path in fetched.items()]
    return pd.DataFrame(rows, columns=["path", "sha256", "credit"])


def list_components(plugins: Iterable[Path | str] = ()) -> pd.DataFrame:
    """Every component on offer."""
    import pandas as pd

    registry = Registry(plugins)
    warn_of_broken(registry)
    rows = [
        (kind, name, _summary(component), registry.origins[component])
        for kind in OFFERED
        for name, component in registry.classes(kind).items()
    ]
    return pd.DataFrame(rows, columns=["kind", "name", "summary", "plugin"])


def warn_of_broken(registry: Registry) -> None:
    for origin, reason in registry.broken.items():
        say(f"Warning: plugin {origin} did not load and is left out: {reason}", err=True)


def _summary(component: type[Component]) -> str:
    return f"{summary_of(component)} {how_to_install(component)}".strip()


def _open(dataset: Entry, plugins: Iterable[Path | str]) -> LoadedDataset:
    return LoadedDataset(Builder(Registry(plugins), Path.cwd()).build("dataset", dataset))
