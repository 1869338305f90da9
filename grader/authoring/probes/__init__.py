"""Drivers that look at a model solution from inside the sandbox. The host reads them as text."""
