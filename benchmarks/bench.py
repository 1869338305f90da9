"""What the benchmarks share: fresh installs, made-up classes, and a stopwatch for whole processes. POSIX only."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "submissions_example"
CORRECT = EXAMPLES / "hanoi/passed/recursive.py"


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def install(folder, *requirements):
    """An environment of its own. Returns its folder of programs."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", *requirements], check=True)
    return folder / "bin"


def once(command, *, says="", status=0, **options):
    """`says` must be in the output, so that a run that went wrong is never taken for a quick one."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
        _, wait_status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if process.returncode != status or says not in text:
        sys.exit(f"{command} exited with {process.returncode} and said:\n{text[-2000:]}")
    return Timing(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def side_by_side(runs, *measures):
    """The median of each, taken in turns so that a change in the machine's load falls on all alike."""
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [
        Timing(statistics.median(each.seconds for each in timings), max(each.megabytes for each in timings))
        for timings in zip(*rounds, strict=True)
    ]


def distinct(source, number):
    return f"# Student {number}\n{source}".replace("buf", f"spare{number}")


def write_class(folder, sources):
    folder.mkdir()
    for number, source in enumerate(sources):
        (folder / f"student{number:05}.py").write_text(distinct(source, number), "utf-8")
    return folder
