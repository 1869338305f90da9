"""A sheet as cells, whichever site or program saved it."""
