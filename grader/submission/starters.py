"""In a repository that may hold several exercises, picks the files that answer one of them.

Of a student's copy of an exercise, only the name is read. It says whose work lies there, and never how that is graded.
"""

import re
from collections.abc import Iterable

from grader.common.text import listed
from grader.core.words import Code
from grader.exercise.document import shipped_names
from grader.exercise.model import Exercise
from grader.submission.model import Missing, Refused
from grader.submission.tree import EXERCISE_COPY, File, is_source

Files = list[tuple[str, File]]
_MOST_READ = 200
_NO_ANSWER = re.compile(r"tracked_stack\.py|exercise/.*|(.*/)?(test_[^/]*|conftest)\.py")


def for_exercise(files: Files, exercise: Exercise) -> Files:
    """Refuses a repository that has no work for it. A home is a folder's path with its slash, or "" for the top."""
    wanted = exercise.name.casefold()
    copies = {path.removesuffix(EXERCISE_COPY): file for path, file in files if _ends(path, EXERCISE_COPY)}
    names = {home: _name_in(file) for home, file in list(copies.items())[:_MOST_READ]}
    paths = {path for path, _ in files}
    # One inside another that has settings of its own is a spare copy of the starter, unless its exercise is another.
    names = {
        home: name
        for home, name in names.items()
        if f"{home}pytest.ini" not in paths
        or not any(home != outer and home.startswith(outer) and name == names[outer] for outer in names)
    }
    if not names:
        return _among_bare_answers(files, exercise)
    own = [home for home, name in names.items() if name == wanted]
    # Its folder may have been made by hand. Or the instructor grades with a file that has another name and more cases.
    if not own:
        bare = [home for home in _answer_homes(files, exercise) if _folder_name(home) == wanted]
        names = dict.fromkeys(bare[:_MOST_READ], wanted) | names
        own = [home for home, name in names.items() if name in (wanted, "") or len(names) == 1]
    own = [home for home in own if _folder_name(home) == wanted] or own
    others = {home: name for home, name in names.items() if home not in own}
    chosen = [pair for pair in files if _around(pair[0], names) not in others]
    if not own:
        if not _seem_answered(chosen, exercise):
            raise _for_others(list(others.values()), exercise)
        return chosen
    if len(names) > 1:
        chosen = [pair for pair in chosen if _around(pair[0], names) in own]
    _require_work(chosen, own, exercise)
    return chosen


def _among_bare_answers(files: Files, exercise: Exercise) -> Files:
    """With no copy of any exercise, there are only the names of folders that lie side by side to go by."""
    homes, wanted = _answer_homes(files, exercise), exercise.name.casefold()
    if len(homes) < 2 or "" in homes or len({home[:-1].rpartition("/")[0] for home in homes}) > 1:
        return files
    if len(own := [home for home in homes if _folder_name(home) == wanted]) == 1:
        return [pair for pair in files if pair[0].startswith(own[0])]
    series = re.sub(r"\d+", r"\\d+", re.escape(wanted))  # lab2 and lab4 are not lab3.
    known = shipped_names()
    others = [home for home in homes if _folder_name(home) in known or re.fullmatch(series, _folder_name(home))]
    if not own and len(others) == len(homes):
        raise _for_others([_folder_name(home) for home in others], exercise)
    return files if own else [pair for pair in files if not pair[0].startswith(tuple(others))]


def _require_work(files: Files, homes: list[str], exercise: Exercise) -> None:
    """Else the starter's own files would be graded, and blamed. Work under another name will do."""
    provided = {each.name for each in exercise.task.provides}
    inside = (path.removeprefix(_around(path, homes) or "") for path, _ in files)
    wanted = exercise.task.file
    if not any(
        path == wanted or (is_source(path) and path not in provided and not _NO_ANSWER.fullmatch(path))
        for path in inside
    ) and not _seem_answered(files, exercise):
        raise Missing(Code.MISSING_FUNCTION, f"{homes[0]}{wanted} is missing. Restore it, with your answer in it.")


def _for_others(names: list[str], exercise: Exercise) -> Refused:
    found = listed(sorted(set(names)))
    return Refused(
        Code.MISSING_FUNCTION,
        f"The submission has work for {found}, but none for {exercise.name}. "
        f"That goes in a starter which has {exercise.name}, or is sent by itself as {exercise.task.file}.",
    )


def _seem_answered(files: Files, exercise: Exercise) -> bool:
    sources = [file for path, file in files if is_source(path) and not _NO_ANSWER.fullmatch(path)][:_MOST_READ]
    return any(exercise.seems_answered_in(file.read(2**18).decode("latin-1")) for file in sources)


def _name_in(copy: File) -> str:
    """As the grader writes it, with no YAML library, which a browser lacks. Empty if it has none."""
    text = copy.read(2**14).decode("utf-8-sig", "replace")
    if not (match := re.search(r"""(?m)^name: *(?:"([^"]{1,999})"|'?([\w .-]{1,99}))""", text)):
        return ""
    if match[2]:
        return match[2].strip().casefold()
    escaped = re.sub(r"\\\r?\n *", "", match[1]).replace("\\ ", " ")
    return escaped.encode("latin-1", "backslashreplace").decode("unicode_escape", "replace").casefold()


def _answer_homes(files: Files, exercise: Exercise) -> list[str]:
    name = exercise.task.file.lower()
    return list(dict.fromkeys(path[: -len(name)] for path, _ in files if _ends(path.lower(), name)))


def _ends(path: str, ending: str) -> bool:
    return f"/{path}".endswith(f"/{ending}")


def _folder_name(home: str) -> str:
    return home[:-1].rpartition("/")[2].casefold()


def _around(path: str, homes: Iterable[str]) -> str | None:
    """The innermost that holds it."""
    return max((home for home in homes if path.startswith(home)), key=len, default=None)
