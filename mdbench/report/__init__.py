"""From tables to pages and figures."""
