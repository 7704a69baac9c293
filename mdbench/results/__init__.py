"""From stored fits to tables, statistics and verdicts."""
