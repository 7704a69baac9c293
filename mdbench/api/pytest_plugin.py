"""Turns a suite's expectations into pytest tests: `pytest --mdbench benchmarks.yaml`.

Every pytest run beside mdbench imports this module, so it loads nothing until it is asked to.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mdbench")
    group.addoption(
        "--mdbench",
        action="store_true",
        help="test the expected and pinned figures of benchmarks.yaml, or of the YAML files named",
    )
    group.addoption(
        "--mdbench-suite",
        action="append",
        metavar="NAME",
        help="a suite to test, in place of all that have figures to check (may be repeated)",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not parent.config.getoption("mdbench") or file_path.suffix not in (".yaml", ".yml"):
        return None
    if file_path.stem != "benchmarks" and not parent.session.isinitpath(file_path):
        return None
    from mdbench.api.pytest_items import SuiteFile

    return SuiteFile.from_parent(parent, path=file_path)
