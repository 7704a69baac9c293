"""Reaching the one set of rules for names."""

from functools import cache
from importlib import import_module

import pluggy

from mdbench.core.names import NameRules
from mdbench.host import hookspecs
from mdbench.host.fingerprint import built_in_plugins


@cache
def name_rules() -> NameRules:
    # Only mdbench's own distribution is asked: installing a plugin must not move anyone's splits.
    manager = pluggy.PluginManager("mdbench")
    manager.add_hookspecs(hookspecs)
    for package in built_in_plugins():
        manager.register(import_module(package))
    rules: NameRules = manager.hook.mdbench_name_rules()
    return rules
