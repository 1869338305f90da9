"""Reads what the instructor downloaded: archives, and text that was typed into a site."""
