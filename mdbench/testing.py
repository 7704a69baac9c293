"""The checks of `mdbench verify`, as pytest tests."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

import pytest

from mdbench.host.registry import Registry
from mdbench.suite.components import Builder, Entry
from mdbench.verification.contract import requirements_of
from mdbench.verification.run import build, outcomes, prepared
from mdbench.verification.subject import Outcome


def parametrize_with_checks(
    *entries: Entry, plugins: Iterable[Path | str] = (), dataset: Entry | None = None
) -> pytest.MarkDecorator:
    """Turn `def test_contract(check): check()` into one test for each check of each component.

    A check that cannot be run, such as the leak audit with no real data at hand, is skipped.
    """
    plugins = tuple(plugins)
    builder, tests = Builder(Registry(plugins), Path.cwd()), []
    for entry in entries:
        component = build(builder, entry)
        verified = cache(partial(_verify, entry, plugins, dataset))
        tests += [
            pytest.param(
                partial(_report, verified, check.name), id=f"{component.name}-{check.name}"
            )
            for check in requirements_of(component)
        ]
    return pytest.mark.parametrize("check", tests)


def _verify(
    entry: Entry, plugins: Iterable[Path | str], dataset: Entry | None
) -> dict[str, Outcome]:
    with prepared(entry, plugins, dataset) as (component, setting):
        return {outcome.check: outcome for outcome in outcomes(component, setting)}


def _report(verified: Callable[[], dict[str, Outcome]], check: str) -> None:
    outcome = verified()[check]
    if outcome.status == "failed":
        pytest.fail(f"{outcome.detail}\nTo mend: {outcome.remedy}", pytrace=False)
    if outcome.status == "not run":
        pytest.skip(outcome.detail)
