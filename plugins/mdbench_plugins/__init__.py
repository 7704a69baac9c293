"""The built-in components. Each folder is the catalogue of its kind."""

import importlib
import inspect
import pkgutil
from typing import Any

from mdbench import HtmlReport, LatexReport, MarkdownReport, hookimpl


def _catalogue(folder: str) -> list[Any]:
    package = importlib.import_module(f"{__name__}.{folder}")
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    return [
        member
        for module in modules
        for _, member in inspect.getmembers(module, inspect.isclass)
        if member.__module__ == module.__name__
        and hasattr(member, "kind")
        and "name" in vars(member)
    ]


@hookimpl
def mdbench_models() -> list[Any]:
    return _catalogue("models")


@hookimpl
def mdbench_similarities() -> list[Any]:
    return _catalogue("similarities")


@hookimpl
def mdbench_datasets() -> list[Any]:
    return _catalogue("datasets")


@hookimpl
def mdbench_protocols() -> list[Any]:
    return _catalogue("protocols")


@hookimpl
def mdbench_metrics() -> list[Any]:
    return _catalogue("metrics")


@hookimpl
def mdbench_analyses() -> list[Any]:
    return _catalogue("analyses")


@hookimpl
def mdbench_evidence() -> list[Any]:
    from mdbench_plugins.analyses.followup.evidence import SOURCES

    return list(SOURCES)


@hookimpl
def mdbench_annotators() -> list[Any]:
    from mdbench_plugins.analyses.followup.mirna_facts import MirnaFacts

    return [MirnaFacts]


@hookimpl
def mdbench_reports() -> list[Any]:
    return [HtmlReport, MarkdownReport, LatexReport]
