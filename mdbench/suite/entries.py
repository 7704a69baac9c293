"""Types for parameters that name another component, as an entry of a suite does."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from mdbench.core.component import entry_of
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model
from mdbench.core.recipe import Recipe
from mdbench.host.registry import Registry
from mdbench.suite.components import Builder
from mdbench.suite.contenders import build_model
from mdbench.suite.recipes import build_recipe


def _entry(ready: type, build: Callable[[Builder, Any], object]) -> PlainValidator:
    def validate(entry: object, info: ValidationInfo) -> object:
        if isinstance(entry, ready):
            return entry
        context = info.context or {}
        builder = context.get("builder") or Builder(Registry(), context.get("folder", Path.cwd()))
        return build(builder, entry)

    return PlainValidator(validate, json_schema_input_type=str | dict[str, Any])


_AS_ENTRY = PlainSerializer(entry_of)

DatasetEntry = Annotated[
    Dataset, _entry(Dataset, lambda builder, entry: builder.build("dataset", entry)), _AS_ENTRY
]
"""A parameter that names a dataset, as an entry of a suite's `datasets` does."""

ModelEntry = Annotated[Model, _entry(Model, build_model), _AS_ENTRY]
"""A parameter that names a model, as an entry of a suite's `models` does."""

RecipeEntry = Annotated[
    Recipe | str,
    _entry(Recipe, build_recipe),
    PlainSerializer(lambda recipe: getattr(recipe, "label", recipe)),
]
"""A parameter that names a recipe. Pass it on as the `similarity` of `mdbench.fit`."""
