"""Keeping plugins' datasets, protocols, metrics and analyses out of the run's own process."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from mdbench.core.component import Component, Guard
from mdbench.core.settings import Settings, using
from mdbench.host.fingerprint import outside_code
from mdbench.host.sandbox import Sandbox


@contextlib.contextmanager
def guarding(settings: Settings) -> Iterator[Guard]:
    """A guard that does the work of plugins' components in a sandbox.

    Built-in ones run in place, so that a cached rerun starts no process.
    """
    with Sandbox() as sandbox, contextlib.chdir(Path.cwd()), using(settings):

        def guard(component: Component, work: Callable[[], Any]) -> Any:
            if settings.debug or not outside_code(component):
                return _under(settings, work)
            return sandbox.call(
                _under, settings, work, time_limit=settings.time_limit, label=component.name
            )

        yield guard


def _under(settings: Settings, work: Callable[[], Any]) -> Any:
    with using(settings), contextlib.chdir(Path.cwd()):
        return work()
