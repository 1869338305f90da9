"""Errors, harmless text and whole files: helpers that know nothing of grading."""
