"""Where a value of an exercise file was written."""

from pathlib import Path

from grader.common.errors import UsageError
from grader.common.text import printable
from grader.exercise.model import Key

Places = dict[Key, tuple[Path, int]]


def fault_at(path: Path, line: int, advice: str) -> UsageError:
    return UsageError(printable(f"{path}, line {line}: {advice}"))
