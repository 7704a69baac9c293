"""The tests that the pytest plugin collects from a suite file."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest

from mdbench.api.gate import required_pins, suites_to_check
from mdbench.api.runs import run
from mdbench.core.text import one_line
from mdbench.errors import MdbenchError
from mdbench.report.gate_output import explanation, title
from mdbench.results.pins import LABELS, Pin
from mdbench.results.verdicts import Row, failures, judge
from mdbench.suite.read import read_suite
from mdbench.suite.schema import Expectation

Outcome = Callable[[], list[Row] | MdbenchError]


def _rows_or_error(file: Path, suite: str) -> list[Row] | MdbenchError:
    try:
        return list(run(file, suite).table.to_dict("records"))
    except MdbenchError as error:
        return error


class SuiteFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            yield from self._tests()
        except MdbenchError as error:
            raise self.CollectError(str(error)) from None

    def _tests(self) -> Iterator[pytest.Item]:
        for name in self.config.getoption("mdbench_suite") or suites_to_check(self.path, None):
            suite = read_suite(self.path, name)
            pins = required_pins(suite)
            # The suite runs once, when the first of its tests needs it.
            outcome = cache(partial(_rows_or_error, self.path, name))
            for expectation in [None, *suite.expect, *pins]:
                test = one_line(f"{suite.name}-{_test_name(expectation)}")
                yield Figure.from_parent(self, name=test, outcome=outcome, expectation=expectation)


class Figure(pytest.Item):
    """Tests an expectation or a pin. With neither, it tests that no part of the run failed."""

    def __init__(
        self, *, outcome: Outcome, expectation: Expectation | Pin | None, **node: Any
    ) -> None:
        super().__init__(**node)
        self.outcome, self.expectation = outcome, expectation

    def runtest(self) -> None:
        rows = self.outcome()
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
