"""Suite files, read and checked."""
