"""Explains outcomes to the student. Nothing here changes a score."""
