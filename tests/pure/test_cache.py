"""The cache, with small files of its own. test_trouble.py has it with the real image."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import write

from grader.common import cache, progress
from grader.common.errors import GraderError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fetch(kind, work=lambda: None):
    """Whether it had to be built."""
    builds = []

    def build(scratch):
        builds.append(work())
        return write(scratch, {"file": kind}) / "file"

    assert cache.fetch(cache.Entry(cache.file_name(kind, b"", ".bin"), f"the {kind}", build), Path.read_text) == kind
    return bool(builds)


def let_days_pass(folder, days):
    for path in folder.iterdir():
        os.utime(path, (path.stat().st_mtime - days * 86400,) * 2)


def test_only_long_disuse_evicts(folder):
    assert all(map(fetch, "abcdef"))
    old_release = {f"sandbox-{'0' * 16}.{suffix}": "" for suffix in ("cwasm", "seal")}
    others = {"notes.seal": "", f"thesis-{'0' * 16}.pdf": ""}
    write(folder, old_release | others)
    let_days_pass(folder, 40)
    assert not any(map(fetch, "abcde"))
    let_days_pass(folder, 40)
    assert not any(map(fetch, "abcde"))
    assert {path.name.partition("-")[0] for path in folder.iterdir()} == {*"abcde", "notes.seal", "thesis"}


def test_use_is_noted_once_a_day_and_only_if_it_can_be(folder, monkeypatch):
    attempts = []

    def refuse(*arguments):
        attempts.append(arguments)
        raise PermissionError

    fetch("a")
    monkeypatch.setattr(cache, "write_atomically", refuse)
    assert (fetch("a"), len(attempts)) == (False, 0)
    os.utime(next(folder.glob("*.seal")), (1, 1))
    assert (fetch("a"), len(attempts)) == (False, 1)


def test_two_at_once_build_once_and_a_build_may_fetch_another_file():
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(lambda _: fetch("a", lambda: (fetch("b"), time.sleep(0.1))), range(2))) == 1


@pytest.mark.parametrize("written", ["~/cache", "$HOME/cache", "${HOME}/cache", '"~/cache"', " '$HOME/cache' "])
def test_a_folder_that_no_shell_expanded_is_expanded(tmp_path, monkeypatch, written):
    monkeypatch.chdir(write(tmp_path / "repository", {"solution.py": ""}))
    for name, value in (("HOME", tmp_path), ("USERPROFILE", tmp_path), ("GRADER_CACHE", written)):
        monkeypatch.setenv(name, str(value))
    fetch("a")
    assert (list(Path().iterdir()), len(list(tmp_path.glob("cache/*.bin")))) == ([Path("solution.py")], 1)
    monkeypatch.setenv("GRADER_CACHE", "$NEVER_SET/cache")
    with pytest.raises(GraderError, match="full path"):
        fetch("a")


@pytest.mark.parametrize(("is_terminal", "tick"), [(True, "so far\r"), (False, "so far\n")])
def test_a_build_shows_that_it_is_alive(capsys, monkeypatch, is_terminal, tick):
    monkeypatch.setattr(progress, "_TERMINAL_SECONDS" if is_terminal else "_LOG_SECONDS", 0.01)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    fetch("a", lambda: time.sleep(0.2))
    out, err = capsys.readouterr()
    assert (out, err.startswith("Building the a."), tick in err, "is ready" in err) == ("", True, True, True)


@pytest.mark.parametrize("written", ["  ", '""', "' '"])
def test_a_blank_folder_is_as_good_as_none(monkeypatch, written):
    monkeypatch.delenv("GRADER_CACHE")
    usual = list(cache._folders())
    monkeypatch.setenv("GRADER_CACHE", written)
    assert list(cache._folders()) == usual
