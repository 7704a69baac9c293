"""How miRNA and disease names are compared, written once for every dataset."""
