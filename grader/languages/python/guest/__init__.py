"""What runs inside the sandbox, on the standard library alone. The host neither imports nor trusts it."""
