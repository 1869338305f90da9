"""Plain frozen types that every layer shares."""
