"""Built-in protocols, one to a file."""
