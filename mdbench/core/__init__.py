"""The types that components and the host share."""
