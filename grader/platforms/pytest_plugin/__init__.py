"""Makes each case of an exercise a pytest test, in projects that set `grader_exercise`.

pytest imports this wherever the grader is installed, so it loads nothing more until a project asks, and it must be
harmless under any pytest, however old.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path
from typing import Any

import pytest

# Every project in the environment pays for the search for starters, so it is short: a few milliseconds at most.
_DEEPEST, _MOST_FOLDERS, _MOST_ENTRIES = 3, 100, 200


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("grader_exercise", "stack-grader: the exercise files whose cases are to be tests, one a line")
    parser.addini("grader_submission", "stack-grader: the file or folder to grade for each (default: the project)")


def pytest_configure(config: pytest.Config) -> None:
    starters = _starters(config)
    if not (starters or config.getini("grader_exercise")):
        return
    if not hasattr(pytest, "version_tuple"):
        raise pytest.UsageError(
            f"stack-grader needs pytest 7 or later, not {pytest.__version__}: pip install -U pytest"
        )
    from grader.platforms.pytest_plugin.collecting import register

    register(config, starters)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """A project's own run does not grade the starters that lie in it, but must not seem to have."""
    config = terminalreporter.config
    below = dict.fromkeys(folder for target in _targets(config) for folder in _starters_below(config, target))
    if not below:
        return
    graded, here = _starters(config), Path.cwd().resolve()
    missed = (folder for folder in below if folder not in graded)
    if passed_over := [str(each.relative_to(here) if here in each.parents else each) for each in missed]:
        where = ", ".join(passed_over[:5]) + ", ..." * (len(passed_over) > 5)
        advice = "Run pytest there; its pytest.ini must name the exercise."
        terminalreporter.line(f"stack-grader did not grade the starter in {where}. {advice}", yellow=True)


def is_ignored(config: pytest.Config, path: Path, target: Path) -> bool:
    """As in pytest itself, what is named on the command line is never ignored, but only what lies in it."""
    steps = [str(each) for each in (path, *path.parents) if not target.is_relative_to(each)]
    ignored, patterns = (
        map(os.path.realpath, config.getoption(name, None) or []) for name in ("ignore", "ignore_glob")
    )
    return any(each in steps for each in ignored) or any(fnmatch(step, each) for each in patterns for step in steps)


def _starters_below(config: pytest.Config, target: Path) -> Iterator[Path]:
    folders, skipped = [(target, 0)], [*config.getini("norecursedirs"), "__pycache__"]
    for folder, depth in islice(folders, _MOST_FOLDERS):
        with suppress(OSError, ValueError), os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in islice(listing, _MOST_ENTRIES)}
            if ".grader-starter.json" in entries or ("pytest.ini" in entries and _names_exercise(folder)):
                yield from [folder] * (not is_ignored(config, folder, target))
            elif depth < _DEEPEST and "pyvenv.cfg" not in entries:
                inside = sorted(name for name, entry in entries.items() if entry.is_dir(follow_symlinks=False))
                folders += [(folder / name, depth + 1) for name in inside if not any(fnmatch(name, p) for p in skipped)]


def _targets(config: pytest.Config) -> Iterator[Path]:
    for argument in config.getoption("file_or_dir", None) or ["."]:
        with suppress(OSError, ValueError):
            yield Path(os.path.realpath(str(argument).partition("::")[0]))


def _names_exercise(folder: Path) -> bool:
    return b"grader_exercise" in (folder / "pytest.ini").read_bytes()


def _starters(config: pytest.Config) -> list[Path]:
    """pytest reads one settings file, but a run may reach into several starters."""
    found: dict[Path, None] = {}
    has_settings = bool(getattr(config, "inipath", None) or getattr(config, "inifile", None))
    for target in _targets(config):
        with suppress(OSError, ValueError):
            around = (folder / "pytest.ini" for folder in (target, *target.parents))
            nearest = next((path for path in around if path.is_file()), None)
            below = [] if nearest or has_settings else sorted(target.glob("*/pytest.ini"))
            for path in [nearest] if nearest else below:
                if _names_exercise(path.parent):
                    found[path.parent] = None
    return list(found)
