"""Mistakes in a suite, with the place where each was made."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from mdbench.errors import InputError, suggest

Place = tuple[str | int, ...]
_FOR_THE_HOST = ("entity_order", "reuse_fits", "additions", "training_damage", "damage_on_grid")


class Mistake(InputError):
    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place: Place = place


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Place any bad input that the block meets under these keys."""
    try:
        yield
    except InputError as error:
        placed = Mistake(str(error), *place, *getattr(error, "place", ()))
        placed.trace = error.trace
        raise placed from None


def validated[Checked: BaseModel](
    schema: type[Checked], given: object, what: str, context: dict[str, Any] | None = None
) -> Checked:
    """`given` as a `schema`. Keys may be written with hyphens or underscores."""
    if not isinstance(given, Mapping):
        raise Mistake(f"{what} must be a mapping of keys to values, not {_shown(given)}.")
    names = [field.alias or name for name, field in schema.model_fields.items()]
    spellings = {name.replace("-", "_"): name for name in names}
    written: dict[str, str] = {}
    for key in given:
        name = spellings.get(str(key).replace("-", "_"))
        if name is None:
            offered = (each for each in names if each not in _FOR_THE_HOST)
            raise Mistake(f"{what} has no '{key}'. {suggest(str(key), offered)}", key)
        if written.setdefault(name, key) != key:
            raise Mistake(f"{what} sets '{name}' twice. Remove one.", key)
    values = {name: _plain(given[key]) for name, key in written.items()}
    try:
        return _strictly(schema, values, context)
    except ValidationError as error:
        problems = error.errors()
        first, *inner = problems[0]["loc"] or ("",)
        name = str(first)
        if problems[0]["type"] == "missing" and not inner:
            raise Mistake(f"{what} needs '{name}'. Add it.") from None
        about_first = [each for each in problems if each["loc"][:1] == problems[0]["loc"][:1]]
        advice = "; or ".join(dict.fromkeys(_reworded(each["msg"]) for each in about_first))
        if name not in values:
            raise Mistake(f"{what}: {advice}.") from None
        message = f"'{name}' of {what} is {_shown(values[name])}: {advice}."
        raise Mistake(message, written[name], *inner) from None


def _reworded(message: str) -> str:
    """Pydantic's message, in the words of YAML."""
    message = message.removeprefix("Value error, ").replace("Input should", "it should")
    return message.replace("valid array", "list").replace("an object", "a mapping")


def _plain(value: Any) -> Any:
    """`value` with NumPy's numbers as Python's, as from `np.linspace` in a notebook."""
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    if type(value) is dict:
        return {key: _plain(item) for key, item in value.items()}
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _strictly[Checked: BaseModel](
    schema: type[Checked], values: dict[str, Any], context: dict[str, Any] | None
) -> Checked:
    try:
        text = json.dumps(values)
    except TypeError:  # Python objects, from the API
        return schema.model_validate(values, context=context)
    # Strict JSON mode takes a list for a tuple and text for a path, but not `true` for a number.
    return schema.model_validate_json(text, strict=True, context=context)


def _shown(value: object) -> str:
    text = "empty" if value is None else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
