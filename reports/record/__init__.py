"""The index and the replication record, computed from stored results."""
