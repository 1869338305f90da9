"""The instructor's sheet: reading it, finding each student's row, and filling one column."""
