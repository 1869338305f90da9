"""Makes each case of an exercise a pytest test, in projects that set `grader_exercise`.

pytest imports this wherever the grader is installed, so it loads nothing more until a project asks, and it must be
harmless under any pytest, however old.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import pytest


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
    from grader.pytest_plugin.collecting import register

    register(config, starters)


def _starters(config: pytest.Config) -> list[Path]:
    """pytest reads one settings file, but a run may reach into several starters."""
    found: dict[Path, None] = {}
    has_settings = bool(getattr(config, "inipath", None) or getattr(config, "inifile", None))
    for argument in config.getoption("file_or_dir", None) or ["."]:
        with suppress(OSError, ValueError):
            target = Path(os.path.realpath(str(argument).partition("::")[0]))
            around = (folder / "pytest.ini" for folder in (target, *target.parents))
            nearest = next((path for path in around if path.is_file()), None)
            below = [] if nearest or has_settings else sorted(target.glob("*/pytest.ini"))
            for path in [nearest] if nearest else below:
                if b"grader_exercise" in path.read_bytes():
                    found[path.parent] = None
    return list(found)
