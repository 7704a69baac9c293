"""From a suite to stored fits: the plan, the workers and the store."""
