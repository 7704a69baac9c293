"""Built-in similarities, one to a file."""
