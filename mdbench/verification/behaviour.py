"""The checks that apply to several kinds of component."""

from operator import attrgetter
from typing import Any

from mdbench.core.arrays import digest
from mdbench.errors import InputError, Skip
from mdbench.verification.subject import Subject
from mdbench.verification.trial import Trial, require, same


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


def is_repeatable(subject: Subject) -> None:
    first = subject.call(attrgetter("first"))
    again = subject.call(lambda trial: trial.fresh().output("first"))
    require(same(first, again), "The same input and seed gave two different results.")


def agrees_across_workers(subject: Subject) -> None:
    first = subject.call(attrgetter("first"))
    elsewhere = subject.call(Trial.output, "first", worker=1)
    require(same(first, elsewhere), "Two worker processes gave different results.")


def keeps_no_state(subject: Subject) -> None:
    # Only a process that has never seen "first" is sure to hold nothing of it, even in a global.
    alone = subject.call(Trial.output, "second", worker=2)
    require(
        same(alone, subject.call(Trial.output, "second")),
        "Its result for one split depends on whether another came before.",
    )


def copes_with_cold_entities(subject: Subject) -> None:
    subject.call(Trial.output, "cold")


def copes_with_tiny_data(subject: Subject) -> str | None:
    try:
        subject.call(Trial.output, "tiny")
    except (Skip, InputError) as refusal:
        return f"It declines, with a reason: {refusal}"
    return None
