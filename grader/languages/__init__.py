"""Each language turns a submission into a Program."""
