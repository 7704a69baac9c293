"""Literal versions of the methods' formulas: the tests' oracles and the benchmarks' baselines."""
