"""Finds the small edits that might repair the code. The host tries them, and no edited run earns marks."""
