"""From a suite to the fits that it needs."""
