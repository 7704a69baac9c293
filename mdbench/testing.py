"""The checks of `mdbench verify`, as pytest tests."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

import pytest

from mdbench.host.registry import Registry
from mdbench.suite.components import Builder, Entry
from mdbench.verification.contract import requirements_of
from mdbench.verification.subject import Finding
from mdbench.verification.verifier import build, findings, prepared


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
) -> dict[str, Finding]:
    with prepared(entry, plugins, dataset) as (component, check_options):
        return {finding.check: finding for finding in findings(component, check_options)}


def _report(verified: Callable[[], dict[str, Finding]], check: str) -> None:
    finding = verified()[check]
    if finding.status == "failed":
        pytest.fail(f"{finding.detail}\nTo mend: {finding.remedy}", pytrace=False)
    if finding.status == "not run":
        pytest.skip(finding.detail)
