"""Keeping other people's datasets, protocols and metrics out of the run's own process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from mdbench.core.component import Component, Guard
from mdbench.runner.sandbox import Sandbox
from mdbench.suite.read import Suite


@contextmanager
def guarding(suite: Suite) -> Iterator[Guard]:
    """A guard that does the work of third-party components in a sandbox.

    Those that ship with mdbench run in place, so that a cached rerun starts no process.
    """
    with Sandbox(suite.registry.files) as sandbox:

        def guard(component: Component, work: Callable[[], Any]) -> Any:
            if type(component) in suite.registry.shipped:
                return work()
            return sandbox.call(work, time_limit=suite.time_limit)

        yield guard
