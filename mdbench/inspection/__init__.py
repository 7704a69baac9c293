"""What mdbench makes of a dataset or a file."""
