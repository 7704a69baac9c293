"""A JSON Schema for suite files, with the parameters of every registered component."""

from typing import Any

from pydantic import BaseModel

from mdbench.core.additions import Additions
from mdbench.core.protocol import Damage
from mdbench.host.registry import KINDS, Registry
from mdbench.suite import schema
from mdbench.suite.recipes import BUILT_IN

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string"}
_ORDER: Schema = {"order": {"enum": ["file", "any"]}}
_HOST_OPTIONS = {"model": _ORDER | {"reuse": {"type": "boolean"}}, "similarity": _ORDER}


def suite_json_schema(registry: Registry) -> Schema:
    """Names that the registry lacks are allowed, since a suite's own plugins may define them."""
    shared: Schema = {}

    def of(
        model: type[BaseModel], unless_own: Schema | None = None, **properties: Schema
    ) -> Schema:
        made = model.model_json_schema()
        shared.update(made.pop("$defs", {}))
        own = made.get("properties", {})
        hyphenated = {name.replace("_", "-"): each for name, each in own.items()}
        made["properties"] = {**(unless_own or {}), **own, **hyphenated, **properties}
        return made

    tune = {"anyOf": [{"type": "boolean"}, of(schema.TuneSection)]}
    options = of(schema.ModelOptions, tune=tune)["properties"]
    shared["additions"] = of(Additions)
    additions = {key: _ref(f"additions/properties/{key}") for key in Additions.model_fields}
    host_options = _HOST_OPTIONS | {
        "dataset": additions,
        "protocol": of(Damage)["properties"] | of(schema.ProtocolOptions)["properties"],
    }
    for kind in KINDS:
        classes = registry.classes(kind)
        name = {"anyOf": [{"enum": list(classes)}, _TEXT]}
        extras = {"name": _TEXT, "label": _TEXT, **(options if kind == "model" else {})}
        host = host_options.get(kind, {})
        rules = [
            {
                "if": {"properties": {"name": {"const": known}}},
                "then": of(component, host, **extras),
            }
            for known, component in classes.items()
        ]
        entry = {"type": "object", "required": ["name"], "properties": {"name": name}}
        shared[kind] = {"anyOf": [name, {**entry, "allOf": rules} if rules else entry]}
    fusion = of(schema.FusionSection, parts=_list_of("part"))
    shared["part"] = {"anyOf": [_ref("similarity"), _list_of("part"), fusion]}
    composed = of(schema.RecipeSection, mirna=_ref("part"), disease=_ref("part"))
    built_in = {"enum": list(BUILT_IN)}
    relabelled = {"properties": {"name": built_in, "label": _TEXT}, "additionalProperties": False}
    shared["recipe"] = {"anyOf": [built_in, {"type": "object", **relabelled}, composed]}
    shared["expectation"] = of(schema.Expectation)
    lists = {plural: _list_of(kind) for kind, (_, plural) in KINDS.items()}
    lists |= {"similarities": _list_of("recipe"), "expect": _list_of("expectation")}
    lists["join"] = {"anyOf": [_TEXT, of(schema.JoinSection)]}
    suites = {"type": "object", "additionalProperties": of(schema.SuiteSection, **lists)}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **of(schema.FileSection, suites=suites),
        "title": "mdbench suite file",
        "$defs": shared,
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _list_of(name: str) -> Schema:
    return {"type": "array", "items": _ref(name)}
