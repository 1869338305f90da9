"""What a trace amounts to. Pure: no I/O and no wording."""
