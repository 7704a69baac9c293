"""Built-in datasets, one to a file."""
