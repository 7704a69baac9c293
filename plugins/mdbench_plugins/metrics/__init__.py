"""Built-in metrics, one to a file."""
