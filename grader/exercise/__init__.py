"""Exercises are data: a YAML file is read (document), checked (checks) and made into cases (loading, cases)."""
