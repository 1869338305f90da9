"""A class, from the download to the upload. Doubt never becomes a grade: it is listed for the instructor instead."""
