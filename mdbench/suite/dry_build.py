"""Making a plugin's component in another process first, in case that exits, crashes or hangs.

A run must make its components, and ask what they declare, in its own process.
"""

import contextlib
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mdbench.core.component import Component, nested
from mdbench.core.model import Model
from mdbench.errors import MdbenchError
from mdbench.host import plugin_files
from mdbench.host.sandbox import Sandbox
from mdbench.suite.problems import Mistake

_DECLARATIONS = (
    *("default_label", "citation", "parameters", "files", "inputs", "method_identity"),
    "methods_phrase",
    *("new_disease", "new_mirna", "developed_on", "external", "uses_gpu", "leave_one_out"),
    *("is_supplied", "vouched_by", "side_data", "side_data_by_name", "threshold_rule"),
    *("expanded_entries", "pair_level", "whole_papers", "forecasts", "local", "always_refit"),
)


@dataclass(frozen=True)
class DryBuild:
    sandbox: Sandbox
    time_limit: float

    def require_survival(self, what: str, make: Callable[[], Iterable[Component]]) -> None:
        try:
            self.sandbox.call(plugin_files.import_on_demand, plugin_files.loaded())
            self.sandbox.call(_make_and_ask, make, time_limit=self.time_limit)
        except MdbenchError as error:
            failure = Mistake(f"The {what} did not survive being set up. {error}")
            failure.trace = error.trace
            raise failure from None


def _make_and_ask(make: Callable[[], Iterable[Component]]) -> None:
    # An ordinary error, and anything printed, will be met again in the main process.
    with (
        contextlib.suppress(Exception),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        for component in nested(list(make())):
            for name in _DECLARATIONS:
                with contextlib.suppress(Exception):
                    if callable(member := getattr(component, name)):
                        member()
            if isinstance(component, Model):
                component.memory(100, 100)
