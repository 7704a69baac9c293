"""Reading, fetching and writing files."""
