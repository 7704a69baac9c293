"""Correction for multiple tests."""

import numpy as np

from mdbench import Floats


def false_discovery_rates(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's q. NaN stands for a test that was not made, and stays NaN."""
    from scipy.stats import false_discovery_control

    rates = np.full(len(p_values), np.nan)
    made = ~np.isnan(p_values)
    if made.any():
        rates[made] = false_discovery_control(p_values[made])
    return rates
