"""The two ways in which the grader gives up. Each message is one line, fit to show as it is."""


class UsageError(Exception):
    """Something the user gave is wrong: a path, an option, an exercise file."""


class GraderError(Exception):
    """The grader itself is in trouble. No score may come of it."""
