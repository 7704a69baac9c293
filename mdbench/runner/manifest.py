"""The account of a run from which it can be made again."""

import inspect
import platform
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from mdbench.core.arrays import digest
from mdbench.core.component import Component, description_of, entry_of
from mdbench.core.model import Model
from mdbench.core.sources import Source
from mdbench.host.fingerprint import file_digest
from mdbench.host.registry import summary_of
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.plan import Plan
from mdbench.suite.read import Suite
from mdbench.suite.recipes import describe_fusion
from mdbench.suite.tuning import Tuned

FORMAT = 1
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn")


def make_manifest(plan: Plan) -> dict[str, Any]:
    paired = {cell.model for cell in plan.cells}
    used = {
        label: each
        for label, each in plan.suite.models.items()
        if label in paired or label not in plan.suite.optional
    }
    suite = replace(plan.suite, models=used)
    components: dict[str, dict[str, Any]] = {}
    for component in _components(suite):
        components.setdefault(component.kind, {})[component.name] = {
            "summary": summary_of(type(component)),
            "citation": component.citation,
            "code": plan.fingerprints.code(type(component)),
        }
    return {
        "format": FORMAT,
        "suite": suite.name,
        "description": suite.description,
        "seed": suite.seed,
        "seeds": suite.seeds,
        "focus": suite.focus,
        "variants": suite.variants,
        "resolved": _resolved(suite),
        "protocol_grids": suite.protocol_grids,
        "components": components,
        "descriptions": _descriptions(suite, plan),
        "versions": {
            "mdbench": version("mdbench-mirna"),
            "python": platform.python_version(),
            **{library: version(library) for library in _LIBRARIES},
        },
        "devices": {
            cell.model: task.setup.device.kind for cell in plan.cells for task in cell.all_tasks[:1]
        },
        "data": {label: _data(loaded) for label, loaded in plan.datasets.items()},
        "common_papers": plan.common_papers,
        "analyses": list(suite.analyses),
        "broken_plugins": suite.registry.broken,
    }


def _components(suite: Suite) -> list[Component]:
    models = [contender.model for contender in suite.models.values()]
    return [
        *suite.datasets.values(),
        *(each.similarity for recipe in suite.recipes.values() for each in recipe.ingredients()),
        *map(_untuned, models),
        *suite.protocols.values(),
        *suite.metrics.values(),
        *suite.analyses.values(),
    ]


def _untuned(model: Model) -> Model:
    return model.model if isinstance(model, Tuned) else model


def _descriptions(suite: Suite, plan: Plan) -> dict[str, Any]:
    """By kind and label. A similarity's label holds only within one side of one recipe."""
    listed: dict[str, dict[str, dict[str, Any]]] = {
        plural: {label: description_of(each) for label, each in getattr(suite, plural).items()}
        for plural in ("datasets", "protocols", "metrics")
    }
    for label, protocol in suite.protocols.items():
        damage = protocol.training_damage.model_dump(exclude_defaults=True)
        listed["protocols"][label] |= damage | {"whole_papers": protocol.whole_papers}
    recipes = {
        label: {
            side: {each.label: description_of(each.similarity) for each in fusion.ingredients()}
            for side, fusion in (("mirna", recipe.mirna), ("disease", recipe.disease))
        }
        for label, recipe in suite.recipes.items()
    }
    models = {
        label: description_of(model := _untuned(each.model))
        | {"method": digest(model.name, repr(model.method_identity()))[:16]}
        | _inputs(label, each.model, plan)
        for label, each in suite.models.items()
    }
    return {**listed, "similarities": recipes, "models": models}


def _inputs(label: str, model: Model, plan: Plan) -> dict[str, list[str]]:
    """Those of a model's `needs` and `wants` that it was given, on any dataset."""
    given: set[str] = set()
    for cell in plan.cells:
        for task in cell.all_tasks[:1] if cell.model == label else ():
            given.update(task.setup.side, ["similarities"] if task.setup.recipe else [])
    needs, wants = model.inputs()
    return {
        "needs": [name for name in needs if name in given],
        "wants": [name for name in wants if name in given],
    }


def _resolved(suite: Suite) -> dict[str, Any]:
    listed = {
        plural: {label: entry_of(component) for label, component in getattr(suite, plural).items()}
        for plural in ("datasets", "protocols", "metrics", "analyses")
    }
    recipes = {
        label: {
            "name": label,
            "mirna": describe_fusion(recipe.mirna),
            "disease": describe_fusion(recipe.disease),
            "all-pairs": recipe.leaks,
        }
        for label, recipe in suite.recipes.items()
    }
    models = {label: entry_of(contender.model) for label, contender in suite.models.items()}
    return {**listed, "similarities": recipes, "models": models}


def _data(loaded: LoadedDataset) -> dict[str, Any]:
    data = loaded.data
    return {
        "mirnas": len(data.mirnas),
        "diseases": len(data.diseases),
        "associations": len(data.pairs),
        "entities": list(data.nouns),
        "covered": {name: loaded.coverage(name) for name in loaded.from_user},
        "sha256": loaded.digest,
        "files": {
            file.file if isinstance(file, Source) else file.name: file_digest(file)
            for file in loaded.used_files()
        },
        "description": inspect.cleandoc(type(loaded.dataset).__doc__ or ""),
    }
