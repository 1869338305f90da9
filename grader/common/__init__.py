"""Errors, harmless text, whole files and progress: helpers that know nothing of grading."""
