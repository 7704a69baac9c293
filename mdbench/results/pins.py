"""Our own figures, pinned in a file beside the suite file."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from mdbench.core.atomic import write_atomically
from mdbench.errors import InputError
from mdbench.results.results import Results
from mdbench.results.table_columns import PAIRING
from mdbench.suite.read import Suite
from mdbench.suite.schema import Section

LABELS = [*PAIRING, "metric"]
DECIMALS = 6


class Pin(Section):
    dataset: str
    similarity: str
    model: str
    protocol: str
    metric: str
    value: float
    tolerance: float = Field(ge=10**-DECIMALS)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(getattr(self, label) for label in LABELS)


class _PinnedFile(Section):
    format: Literal[1]
    suites: dict[str, list[Pin]]


def pinned_file(suite_file: Path) -> Path:
    return suite_file.with_suffix(".pins.json")


def pinned_suites(suite_file: Path) -> list[str]:
    return [name for name, pins in _read(pinned_file(suite_file)).items() if pins]


def read_pins(suite: Suite) -> list[Pin]:
    return _read(pinned_file(suite.path)).get(suite.name, []) if suite.path else []


def update_pins(suite_file: Path, suite: Suite, results: Results) -> list[Pin]:
    """Pin every figure of one suite. A tolerance that was edited is kept."""
    path = pinned_file(suite_file)
    suites = _read(path)
    tolerances = {pin.labels: pin.tolerance for pin in suites.get(suite.name, [])}
    measured = results.measured_here.query("status == 'ok'")
    pins = []
    for row in measured.to_dict("records"):
        labels, mean = {label: row[label] for label in LABELS}, row["mean"]
        usual = suite.metrics[row["metric"]].pin_tolerance * max(1, abs(mean))
        usual = max(round(usual, DECIMALS), 10**-DECIMALS)  # The pinned value is rounded too.
        tolerance = tolerances.get(tuple(labels.values()), usual)
        pins.append(Pin(**labels, value=round(mean, DECIMALS), tolerance=tolerance))
    try:
        write_atomically(path, _text(suites | {suite.name: pins}).encode())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Make its folder writable.") from None
    return pins


def _read(path: Path) -> dict[str, list[Pin]]:
    remedy = "Mend it, or delete it and run `mdbench check --update` for each suite."
    try:
        return _PinnedFile.model_validate_json(path.read_bytes(), strict=True).suites
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {remedy}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = "".join(f"{step}: " for step in problem["loc"])
        raise InputError(f"{path}: {place}{problem['msg']}. {remedy}") from None


def _text(suites: dict[str, list[Pin]]) -> str:
    """JSON with a pin on each line, so that a diff shows which figures moved."""
    blocks = []
    for name, pins in sorted(suites.items()):
        lines = ",\n".join(f"    {json.dumps(pin.model_dump())}" for pin in pins)
        blocks.append(f"  {json.dumps(name)}: [\n{lines}\n  ]")
    return '{"format": 1, "suites": {\n' + ",\n".join(blocks) + "\n}}\n"
