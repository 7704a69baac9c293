"""The checks that apply to several kinds of component."""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from mdbench.core.arrays import Array, digest
from mdbench.core.model import Model
from mdbench.errors import InputError, MdbenchError, Skip
from mdbench.verification.altered_views import with_idle_cores
from mdbench.verification.subject import Subject
from mdbench.verification.trial import CaseName, Output, Trial, require, same

_MOST_REPEATS = 3


def gives_valid_output(subject: Subject) -> None:
    subject.call(attrgetter("first"))


def leaves_inputs_alone(subject: Subject) -> None:
    output = subject.findings["output"]
    if output.status != "passed":
        require("read-only" not in output.detail, output.detail)
        raise Skip("'output' did not pass.")
    require(not subject.call(_changes_inputs), "It changed an array that it was handed.")


def _changes_inputs(trial: Trial[Any]) -> bool:
    case = trial.case("first")
    before = digest(*trial.handed(case))
    trial.run(case)
    return digest(*trial.handed(case)) != before


def is_repeatable(subject: Subject) -> str | None:
    first = subject.call(attrgetter("first"))
    again = subject.call(lambda trial: trial.fresh().output("first"))
    problem = "The same input and seed gave two different results."
    return _require_same(subject, first, again, "first", problem)


def agrees_across_workers(subject: Subject) -> str | None:
    first = subject.call(attrgetter("first"))
    elsewhere = subject.call(_first_with_idle_cores, worker=1)
    problem = "Two worker processes gave different results."
    return _require_same(subject, first, elsewhere, "first", problem)


def _first_with_idle_cores(trial: Trial[Any]) -> Output:
    case = trial.case("first")
    return trial.run(with_idle_cores(case) if isinstance(trial.component, Model) else case)


def keeps_no_state(subject: Subject) -> str | None:
    # Only a process that has never seen "first" is sure to hold nothing of it, even in a global.
    alone = subject.call(Trial.output, "second", worker=2)
    problem = "Its result for one split depends on whether another came before."
    return _require_same(subject, alone, subject.call(Trial.output, "second"), "second", problem)


def _require_same(
    subject: Subject, one: Output, other: Output, case: CaseName, problem: str
) -> str | None:
    """Require equal results. On a GPU they may differ as much as two fresh processes do."""
    if same(one, other):
        return None
    require(subject.check_options.device.gpu_models, problem)
    difference = gap(one, other)
    told = f"They differ by {difference:.0e} of their range"
    unexplained = f"{problem} {told}, which the GPU's rounding does not explain."
    require(difference <= MOST_NOISE, unexplained)
    for _ in range(_MOST_REPEATS):
        if is_noise(difference, gap(one, _in_new_process(subject, case))):
            return f"{told}, which is the GPU's rounding."
    raise MdbenchError(unexplained)


def _in_new_process(subject: Subject, case: CaseName) -> Output:
    spare = subject.check_options.workers[2]
    spare.reset()
    output: Output = subject.call(Trial.output, case, worker=2)
    spare.reset()
    return output


def copes_with_cold_entities(subject: Subject) -> None:
    subject.call(Trial.output, "cold")


def copes_with_tiny_data(subject: Subject) -> str | None:
    try:
        subject.call(Trial.output, "tiny")
    except (Skip, InputError) as refusal:
        return f"It declines, with a reason: {refusal}"
    return None


MOST_NOISE = 0.01
"""A larger `gap` is never put down to rounding."""
_MARGIN = 10


def gap(one: Sequence[Array], other: Sequence[Array]) -> float:
    """The largest difference between two results, as a share of the range of its array."""
    return (
        max(map(_gap, one, other, strict=False), default=0) if len(one) == len(other) else math.inf
    )


def is_noise(difference: float, between_repeats: float) -> bool:
    """Whether a `gap` is no more than the same fit shows when it is simply made again."""
    return difference <= min(MOST_NOISE, _MARGIN * between_repeats)


def _gap(left: Array, right: Array) -> float:
    if left.shape != right.shape or left.dtype.kind != "f":
        return 0 if np.array_equal(left, right) else math.inf
    finite = np.isfinite(left) & np.isfinite(right)
    if not np.array_equal(left[~finite], right[~finite], equal_nan=True):
        return math.inf
    if not (largest := float(np.abs(left[finite] - right[finite]).max(initial=0))):
        return 0
    # Some models push the training pairs far down, which must not widen the range.
    width = float(np.ptp(np.quantile(np.unique(left[finite]), [0.01, 0.99], method="nearest")))
    return largest / width if width else math.inf
