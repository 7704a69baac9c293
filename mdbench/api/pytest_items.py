"""The tests that the pytest plugin collects from a suite file."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from mdbench.api.gate import required_pins
from mdbench.api.runs import run
from mdbench.errors import MdbenchError
from mdbench.report.verdicts import explanation, one_line, title
from mdbench.results.pins import LABELS, Pin
from mdbench.results.verdicts import Row, failures, judge
from mdbench.suite.read import Suite, read_suite
from mdbench.suite.schema import Expectation


class SuiteRun:
    """Runs a suite once, when the first of its tests needs it."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite

    @cached_property
    def rows_or_error(self) -> list[Row] | MdbenchError:
        try:
            return list(run(self.suite).table.to_dict("records"))
        except MdbenchError as error:
            return error


class SuiteFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        for name in self.config.getoption("mdbench_suite") or [None]:
            try:
                suite = read_suite(self.path, name)
                pins = required_pins(suite)
            except MdbenchError as error:
                raise self.CollectError(str(error)) from None
            suite_run = SuiteRun(suite)
            for expectation in [None, *suite.expect, *pins]:
                yield Figure.from_parent(
                    self,
                    name=one_line(f"{suite.name}-{_test_name(expectation)}"),
                    suite_run=suite_run,
                    expectation=expectation,
                )


class Figure(pytest.Item):
    """Tests an expectation or a pin. With neither, it tests that no part of the run failed."""

    def __init__(
        self, *, suite_run: SuiteRun, expectation: Expectation | Pin | None, **node: Any
    ) -> None:
        super().__init__(**node)
        self.suite_run, self.expectation = suite_run, expectation

    def runtest(self) -> None:
        rows = self.suite_run.rows_or_error
        if isinstance(rows, MdbenchError):
            pytest.fail(str(rows), pytrace=False)
        found = judge(rows, self.expectation) if self.expectation else list(failures(rows))

        def described(verdict: str) -> str:
            chosen = [one for one in found if one.verdict == verdict]
            return "\n".join(f"{title(one)}: {explanation(one)}" for one in chosen)

        if failed := described("fail"):
            pytest.fail(failed, pytrace=False)
        if missed := described("miss"):
            pytest.xfail(missed)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _test_name(expectation: Expectation | Pin | None) -> str:
    if expectation is None:
        return "run"
    labels = "/".join(getattr(expectation, label) or "*" for label in LABELS)
    return f"{'pin' if isinstance(expectation, Pin) else 'expect'}[{labels}]"
