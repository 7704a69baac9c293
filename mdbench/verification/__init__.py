"""Checking that a component keeps its contract."""
