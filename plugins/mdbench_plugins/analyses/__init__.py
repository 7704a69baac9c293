"""Built-in analyses, one to a file."""
