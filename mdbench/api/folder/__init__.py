"""From a published data folder to a suite: what each file is, and what cannot be told."""
