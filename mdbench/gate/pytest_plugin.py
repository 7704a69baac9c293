"""Turns a suite's expectations into pytest tests."""
