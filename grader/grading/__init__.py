"""One submission from start to finish: run, judge, score, explain."""
