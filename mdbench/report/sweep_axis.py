"""The axis of a chart along which one parameter varies."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from mdbench.drawing import wrap
from mdbench.report.printed_settings import value_text

_LOG_RATIO = 50
_AXIS_CHARACTERS = 31
"""Those that fit along the axis of a figure of one column."""
_LONGEST_TICK = 9


def sweep_axis(values: Mapping[str, Any]) -> tuple[dict[str, float], dict[float, str], str]:
    """The place of each label's value from left to right, the ticks, and a note on the scale."""
    places, scale = _places(list(values.values()))
    at = dict(sorted(zip(values, places, strict=True), key=lambda item: item[1]))
    ticks = {x: wrap(value_text(values[label]), _LONGEST_TICK, 1) for label, x in at.items()}
    return at, _spaced(ticks), scale


def _places(values: Sequence[Any]) -> tuple[list[float], str]:
    """Where each value stands on the axis, and what the axis's label must add."""
    if all(type(value) in (int, float) and math.isfinite(value) for value in values):
        least = min((value for value in values if value > 0), default=math.inf)
        if max(values) < _LOG_RATIO * least:
            return list(values), ""
        if min(values) > 0:
            return [math.log10(value) for value in values], " (log scale)"
        return [sorted(values).index(value) for value in values], " (not to scale)"
    return list(range(len(values))), ""


def _spaced(ticks: Mapping[float, str]) -> dict[float, str]:
    """Sorted `ticks`, with no text where it would run into the text before it."""
    character = (max(ticks) - min(ticks)) / _AXIS_CHARACTERS
    spaced, free = {}, -math.inf
    for x, text in ticks.items():
        reach = (len(text) + 1) * character / 2
        spaced[x] = text if x - reach >= free else ""
        if spaced[x]:
            free = x + reach
    return spaced
