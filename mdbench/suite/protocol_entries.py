"""A suite's protocols, with their `keep`, `noise` and `grid`."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mdbench.core.protocol import Damage, Protocol
from mdbench.suite.components import Builder, Entry, Point, expanded, take, take_label
from mdbench.suite.problems import Mistake, at, validated
from mdbench.suite.schema import ProtocolOptions
from mdbench.suite.tuning import first_names, point_label, points


class ProtocolEntry(NamedTuple):
    protocol: Protocol
    grid: str = ""
    """The label of the grid of which it is a point."""
    point: Point = {}


def build_protocols(builder: Builder, entry: Entry) -> Iterator[tuple[str, ProtocolEntry]]:
    entry, label = take_label(entry)
    given = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
    own = _parameter_names(builder, given.get("name"))
    rest, taken = take(given, *({"grid"} - own))
    assert isinstance(rest, dict)
    grid = validated(ProtocolOptions, taken, "a protocol").grid or {}
    with at("grid"):
        every_point = points(grid)
        if twice := [name for name in _untied(every_point[0]) if name in rest]:
            raise Mistake(f"'{twice[0]}' is set both by the entry and by its grid. Remove one.")
    built = []
    for point in every_point:
        plain, taken = take(rest | _untied(point), *(Damage.model_fields.keys() - own))
        damage = validated(Damage, taken, "a protocol")
        built.append((first_names(point), builder.build("protocol", plain), damage))
    on_grid = tuple(dict.fromkeys(damage for *_, damage in built)) if grid else ()
    # Figures from damaged training must not pass for the protocol's usual ones.
    unlabelled = {} if label else {key: rest[key] for key in Damage.model_fields if key in rest}
    for point, protocol, damage in built:
        for name, part in expanded(protocol, label):
            if on_grid or damage != Damage():
                part = part.model_copy(
                    update={"training_damage": damage, "damage_on_grid": on_grid}
                )
            shown = {key: value for key, value in unlabelled.items() if key not in own}
            grid_label = point_label(name, shown) if grid else ""
            yield point_label(name, {**shown, **point}), ProtocolEntry(part, grid_label, point)


def _parameter_names(builder: Builder, name: Any) -> set[str]:
    """A protocol's own parameters come before the host's keys of the same name."""
    if isinstance(name, str | type):
        with at("name"):
            return set(builder.find("protocol", name).model_fields)
    return set(getattr(type(name), "model_fields", ()))


def _untied(point: Point) -> dict[str, Any]:
    return {name.strip(): value for key, value in point.items() for name in key.split(",")}
