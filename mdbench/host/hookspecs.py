"""The hooks through which plugins offer components."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from mdbench import Analysis, Dataset, Metric, Model, NameRules, Protocol, Similarity

hookspec = pluggy.HookspecMarker("mdbench")
hookimpl = pluggy.HookimplMarker("mdbench")


@hookspec
def mdbench_models() -> Iterable[type[Model]]:
    """Return the plugin's Model classes."""
    return ()


@hookspec
def mdbench_similarities() -> Iterable[type[Similarity]]:
    """Return the plugin's Similarity classes."""
    return ()


@hookspec
def mdbench_datasets() -> Iterable[type[Dataset]]:
    """Return the plugin's Dataset classes."""
    return ()


@hookspec
def mdbench_protocols() -> Iterable[type[Protocol]]:
    """Return the plugin's Protocol classes."""
    return ()


@hookspec
def mdbench_metrics() -> Iterable[type[Metric]]:
    """Return the plugin's Metric classes."""
    return ()


@hookspec
def mdbench_analyses() -> Iterable[type[Analysis]]:
    """Return the plugin's Analysis classes."""
    return ()


@hookspec(firstresult=True)
def mdbench_name_rules() -> NameRules | None:
    """Return the rules that say when two names are the same."""
    return None
