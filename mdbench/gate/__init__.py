"""The gate on reported figures."""
