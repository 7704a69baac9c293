"""Split, similarities, fit, measure."""
