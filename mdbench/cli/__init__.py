"""The commands. Each imports its numerics only when it runs."""
