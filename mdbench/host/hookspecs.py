"""The hooks through which plugins offer components."""

from collections.abc import Iterable

import pluggy

from mdbench.core.analysis import Analysis, EvidenceSource
from mdbench.core.annotator import Annotator
from mdbench.core.dataset import Dataset
from mdbench.core.metric import Metric
from mdbench.core.model import Model
from mdbench.core.protocol import Protocol
from mdbench.core.report_format import Report
from mdbench.core.similarity import Similarity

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


@hookspec
def mdbench_evidence() -> Iterable[type[EvidenceSource]]:
    """Return the plugin's EvidenceSource classes."""
    return ()


@hookspec
def mdbench_annotators() -> Iterable[type[Annotator]]:
    """Return the plugin's Annotator classes."""
    return ()


@hookspec
def mdbench_reports() -> Iterable[type[Report]]:
    """Return the plugin's Report classes."""
    return ()
