"""In a repository that holds several exercises, picks the files that answer one of them."""

from grader.exercise.model import Exercise
from grader.submission.tree import File

_MARK = "/exercise/exercise.yaml"


def for_exercise(files: list[tuple[str, File]], exercise: Exercise) -> list[tuple[str, File]]:
    """Only names are looked at: a student's copy of an exercise is never read."""
    paths = [f"/{path}" for path, _ in files]
    homes = {path.removesuffix(_MARK) for path in paths if path.endswith(_MARK)}
    # One inside another that has settings of its own is a spare copy of the starter.
    homes -= {home for home in homes if f"{home}/pytest.ini" in paths and any(home.startswith(f"{o}/") for o in homes)}
    if not homes:  # An upload may have only the answers, each in its folder.
        mark = f"/{exercise.task.file.lower()}"
        homes = {path[: -len(mark)] for path in paths if path.lower().endswith(mark)}
        if len({home.rpartition("/")[0] for home in homes}) > 1 or "" in homes:
            return files
    if len(homes) < 2:
        return files
    named = [home for home in homes if home.rpartition("/")[2].casefold() == exercise.name.casefold()]
    # An exercise at the top has no folder of its name.
    outermost = [home for home in homes if all(f"{other}/".startswith(f"{home}/") for other in homes)]
    deepest = [home for home in named if not any(other.startswith(f"{home}/") for other in named)]
    if len(chosen := deepest or outermost) != 1:
        return files
    own = f"{chosen[0]}/"
    others = tuple(f"{home}/" for home in homes if home.startswith(own))
    return [
        pair for pair, path in zip(files, paths, strict=True) if path.startswith(own) and not path.startswith(others)
    ]
