"""Which file of a submission is the answer."""

from collections.abc import Callable, Mapping


def entry_candidates(files: Mapping[str, str], wanted: str, answering: Callable[[list[str]], list[str]]) -> list[str]:
    """The file with the wanted name, or else those that hold an answer. Unless that is one file, there is no entry.

    `answering` picks out the paths whose files hold an answer, which only the language can tell.
    """
    if len(files) == 1:
        return list(files)
    named = [path for path in files if path.rpartition("/")[2].lower() == wanted.lower()]
    named = [path for path in named if "/" not in path] or named
    if len(named) == 1:
        return named
    found = answering(named or list(files))
    are_copies = len({files[path] for path in found}) == 1
    return [min(found, key=lambda path: (path.count("/"), path))] if are_copies else found
