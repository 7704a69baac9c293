"""Reaching the one set of rules for names."""

from functools import cache
from importlib.metadata import distribution

import pluggy

from mdbench.core.names import NameRules
from mdbench.host import hookspecs


@cache
def name_rules() -> NameRules:
    # Only mdbench's own distribution is asked: installing a plugin must not move anyone's splits.
    manager = pluggy.PluginManager("mdbench")
    manager.add_hookspecs(hookspecs)
    for entry in distribution("mdbench-mirna").entry_points.select(group="mdbench"):
        manager.register(entry.load())
    rules: NameRules = manager.hook.mdbench_name_rules()
    return rules
