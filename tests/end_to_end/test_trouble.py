"""The seventh promise of docs/security.md: the grader's own trouble is never a score."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import CORRECT, ENDLESS, command, graded, parsed_report, run, variant_file, write

from grader import check
from grader.common import cache as image
from grader.common.errors import GraderError
from grader.core.words import Stop
from grader.languages.python.native import python_image
from grader.sandbox.machine import Deadline, Trap
from grader.sandbox.wasmtime import engine, instance
from grader.sandbox.wasmtime.engine import new_engine

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or permissions")


@pytest.fixture
def cache(tmp_path, monkeypatch, built_image):
    """A cache of the test's own, in which a build is a copy of the real image. Lists the builds."""
    builds = []

    def copy(portable, level, needs, folder):
        builds.append(level)
        return Path(shutil.copy(built_image, folder))

    monkeypatch.setattr(engine, "compile_apart", copy)
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    yield tmp_path / "cache" / engine.compiled_name(python_image(), engine.QUICK), builds
    shutil.rmtree(tmp_path, ignore_errors=True)


def flip_a_byte(path):
    with path.open("r+b") as stream:
        stream.seek(5_000_000)
        byte = stream.read(1)
        stream.seek(5_000_000)
        stream.write(bytes([byte[0] ^ 1]))


def make_foreign(path):
    """Whole and sealed, but compiled for something else, which wasmtime refuses as it does another processor's."""
    from wasmtime import Engine
    from wasmtime.component import Component

    path.write_bytes(Component(Engine(), "(component)").serialize())
    image._seal(path, image._checksum(path))


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_byte,
        make_foreign,
        lambda path: os.truncate(path, 1000),
        lambda path: path.with_suffix(".seal").write_bytes(b"\xff"),
    ],
)
def test_a_damaged_or_foreign_cache_is_rebuilt(cache, damage):
    path, builds = cache
    engine.load(new_engine(), python_image()).close()
    good = image._checksum(path)
    damage(path)
    engine.load(new_engine(), python_image()).close()
    assert (len(builds), image._checksum(path)) == (2, good)


def test_only_long_work_waits_for_the_optimiser_and_then_every_run_has_it(cache, cli, tmp_path):
    path, builds = cache
    solution = write(tmp_path, {"solution.py": CORRECT}) / "solution.py"
    engine.load(new_engine(), python_image()).close()
    cli("check", solution)
    assert builds == [engine.QUICK]
    cli("check", solution, "--sizes", 19)
    path.unlink()
    engine.load(new_engine(), python_image()).close()
    assert builds == [engine.QUICK, engine.OPTIMISED]


def test_a_cache_restored_from_elsewhere_is_not_rebuilt(cache):
    path, builds = cache
    engine.load(new_engine(), python_image()).close()
    os.utime(path, (1, 1))
    engine.load(new_engine(), python_image()).close()
    assert len(builds) == 1


@posix_only
def test_a_cache_that_others_can_write_is_not_used(cache):
    path, _ = cache
    engine.load(new_engine(), python_image()).close()
    path.parent.chmod(0o777)
    with pytest.raises(GraderError, match="other users can write"):
        engine.load(new_engine(), python_image())


@posix_only
def test_without_a_usable_home_the_temporary_folder_serves(cache, tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(write(tmp_path, {"file": ""}) / "file" / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    engine.load(new_engine(), python_image()).close()
    assert len(list(tmp_path.glob("stack-grader-*/*.cwasm"))) == 1


def assert_no_score(done):
    report = parsed_report(done.stdout)
    assert (done.returncode, report["status"], report["score"]) == (2, "grader-error", None)
    assert "Traceback" not in done.stderr
    return report["findings"][0]["message"]


def test_nowhere_to_cache_is_a_grader_error(tmp_path):
    write(tmp_path, {"solution.py": CORRECT})
    done = run(
        "check", tmp_path, "--format", "json", env=os.environ | {"GRADER_CACHE": str(tmp_path / "solution.py/x")}
    )
    assert "GRADER_CACHE" in assert_no_score(done)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_it_works_under_a_cap_on_address_space(tmp_path):
    write(tmp_path, {"solution.py": CORRECT})

    def capped(kilobytes, *options):
        plain = command("check", tmp_path, "--format", "json", *options)
        return subprocess.run(
            ["sh", "-c", f'ulimit -v {kilobytes}; exec "$@"', "sh", *plain], capture_output=True, text=True
        )

    assert parsed_report(capped(4_000_000).stdout) == check(tmp_path).to_dict()
    assert "address space" in assert_no_score(capped(450_000))
    assert "memory_mb" in assert_no_score(
        capped(4_000_000, "--exercise", variant_file(tmp_path, "limits: {memory_mb: 999}"))
    )


def test_a_sandbox_that_crashes_on_everything_is_a_grader_error(monkeypatch):
    def crash(*arguments):
        raise Trap(Stop.CRASH)

    monkeypatch.setattr(instance.Instance, "_run", crash)
    report = graded(CORRECT)
    assert (report.status, report.score) == ("grader-error", None)


def test_a_starved_machine_is_a_grader_error_and_never_a_time_limit(monkeypatch):
    deadline = Deadline(10, "case_seconds")
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now + 60)
    deadline.check()
    monkeypatch.setattr(time, "monotonic", lambda: now + 600)
    with pytest.raises(GraderError):
        deadline.check()


def started(*arguments, **options):
    return psutil.Popen(command(*arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_a_first_run_killed_half_way_and_then_two_at_once(tmp_path):
    path = write(tmp_path, {"solution.py": CORRECT}) / "solution.py"
    environment = os.environ | {"GRADER_CACHE": str(tmp_path / "cache")}
    first = started("check", path, env=environment)
    wait_until(lambda: list(tmp_path.glob("cache/*.build-*")) and first.children())
    for process in (*first.children(recursive=True), first):
        process.kill()
    first.communicate()
    runs = [started("check", path, "--format", "json", env=environment) for _ in range(2)]
    outputs = [each.communicate() for each in runs]
    assert [parsed_report(out)["score"] for out, _ in outputs] == [100, 100]
    assert all("Building the sandbox" in err for _, err in outputs)
    assert all("ready" in err for _, err in outputs)
    assert not list(tmp_path.glob("cache/*.build-*"))
    shutil.rmtree(tmp_path / "cache")


def workers_of(process):
    with suppress(psutil.Error):  # One may die as it is looked at.
        return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]
    return []


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix_only
@pytest.mark.parametrize("verb", ["check", "grade"])
def test_ctrl_c_stops_it_and_leaves_no_process(tmp_path, verb):
    patient = variant_file(tmp_path, "limits: {fuel: 10000000000000, case_seconds: 600, submission_seconds: 600}")
    folder = write(tmp_path / "class", {"a.py": ENDLESS, "b.py": ENDLESS})
    arguments = ["check", folder / "a.py"] if verb == "check" else ["grade", folder, "--out", tmp_path / "out"]
    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    process = started(*arguments, "--exercise", patient, start_new_session=True, preexec_fn=default_interrupt)
    wait_until(lambda: any(each.cpu_times().user > 0.8 for each in (process, *process.children())))
    children = process.children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("", "grader: interrupted\n")
    assert process.returncode == 130
    wait_until(lambda: all(map(is_gone, children)))


@posix_only
@pytest.mark.parametrize(("kills", "row"), [(1, "a,,failed,0,"), (2, "a,,grader-error,,")])
def test_a_killed_worker_changes_nobody_elses_grade(tmp_path, kills, row):
    folder = write(tmp_path / "class", {"a.py": ENDLESS, "b.py": CORRECT})
    process = started("grade", folder, "--out", tmp_path / "out", "--jobs", 1)
    for _ in range(kills):
        (worker,) = wait_until(lambda: [each for each in workers_of(process) if each.cpu_times().user > 0.3])
        worker.kill()
        wait_until(lambda worker=worker: is_gone(worker))
    process.communicate()
    _, first, second = (tmp_path / "out/grades.csv").read_text("utf-8").splitlines()
    assert first.startswith(row)
    assert second.startswith("b,,passed,100,")
    assert process.returncode == (0 if kills == 1 else 2)


def test_a_change_anywhere_in_the_guest_needs_a_new_image(tmp_path, monkeypatch):
    from grader.languages.python import image as source

    monkeypatch.setattr(source, "_GUEST", write(tmp_path, {"sandbox.wit": "", "search/steps.py": "a"}))
    before = source.source_fingerprint()
    write(tmp_path, {"search/steps.py": "b"})
    assert source.source_fingerprint() != before
