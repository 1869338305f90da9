"""Each machine runs a guest under limits."""
