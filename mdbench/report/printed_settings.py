"""Settings as a reader sees them. A folder on the author's machine is no part of a method."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mdbench.core.text import joined
from mdbench.drawing.table import Datum, Table
from mdbench.results.from_manifest import parts_of

Entry = Mapping[str, Any]
"""A component's name and parameters, as the manifest has them."""

_ROOT = r"(?:file://|~[\w.-]*(?=[/\\])|[A-Za-z]:(?=[/\\])|\\(?=\\))?[/\\]"
# A path opens a word, or follows a flag such as -I. That leaves out URLs, ratios and ./run.py.
_OPENING = r"(?:(?<![\w./\\~)\]}$%*<-])|(?<=^-\w)|(?<=\s-\w))(?!(?<=:)//)"
_PART = r"""[^\s/\\'",;:=|<>]+"""
# A folder's name may hold spaces, as long as no word of it opens a path or a flag.
_FOLDERS = re.compile(
    rf"{_OPENING}{_ROOT}(?:{_PART}(?: (?![-.~]|\w:){_PART}){{0,3}}[/\\]+(?=[^\s/\\]))*(?={_PART})"
)
# Where a whole value is one path, its folders may hold anything but another path or a flag.
_WHOLE_PATH = re.compile(rf"^{_ROOT}(?:(?![\s:;][-/\\]).)*[/\\](?=[^/\\]+[/\\]?$)")
_KINDS = {
    "datasets": "dataset",
    "protocols": "protocol",
    "models": "model",
    "metrics": "metric",
    "analyses": "analysis",
}
_NOT_SETTINGS = ("name", "label", "origin", "vouched-by")


def without_folders(text: str) -> str:
    """`text`, with each absolute path in it cut to its last part."""
    return _FOLDERS.sub("", text)


def value_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def settings_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in settings.items())


def settings_phrase(settings: Entry) -> str:
    return joined([f"{name} set to {value_text(value)}" for name, value in settings.items()])


def parameters_of(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a component in the manifest that have a value, without folders."""
    # Tuning sets these, so their values in the entry were not used.
    searched = ",".join((entry.get("tune") or {}).get("over", ())).replace("-", "_")
    tuned = {name.strip() for name in searched.split(",")}
    return {
        name: localised(value)
        for name, value in entry.items()
        if name not in _NOT_SETTINGS
        and name.replace("-", "_") not in tuned
        and value not in (None, "", [], {})
    }


def settings_table(manifest: Mapping[str, Any]) -> Table:
    rows = [[Datum(text) for text in row] for row in dict.fromkeys(_settings(manifest)) if row[-1]]
    explanation = "Every parameter, defaults included. Files are named without their folders."
    return Table("settings", "Settings", ["label", "kind", "settings"], rows, explanation)


def _settings(manifest: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    resolved = manifest.get("resolved", {})
    entries = [
        (label, kind, entry)
        for plural, kind in _KINDS.items()
        for label, entry in resolved.get(plural, {}).items()
    ] + [
        (part["label"], "similarity", part)
        for recipe in resolved.get("similarities", {}).values()
        for part in parts_of(recipe)
    ]
    for label, kind, entry in entries:
        name = {} if entry["name"] == label else {"name": entry["name"]}
        yield without_folders(label), kind, settings_text(name | parameters_of(entry))


def localised(value: Any) -> Any:
    """`value`, with no folder in any text that it holds."""
    if isinstance(value, str):
        return without_folders(_WHOLE_PATH.sub("", value))
    if isinstance(value, Mapping):
        return {localised(key): localised(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(localised, value))
    return value
