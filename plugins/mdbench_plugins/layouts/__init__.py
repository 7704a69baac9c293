"""The layouts of pair lists, edge lists and scores, for `file`, `matrix` and `predictions`."""
