"""Worker processes that outlive one another's deaths, which those of the standard library's pools do not."""

import gc
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_TRIES = 2
_WAKE_SECONDS = 0.25


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int, most_seconds: float
) -> Generator[tuple[Job, Result | None], None, None]:
    """Each job with its result, as they finish. The result is None if two workers died or hung on that job.

    An exception in `work` ends the run and is raised here.
    """
    waiting = iter(jobs)
    upcoming = next(waiting, None)
    busy: dict[Any, _Worker[Job]] = {}
    try:
        while upcoming is not None and len(busy) < workers:
            worker = _Worker(work, upcoming)
            busy[worker.pipe] = worker
            upcoming = next(waiting, None)
        while busy:
            ready = wait(list(busy), _WAKE_SECONDS)
            for pipe, worker in list(busy.items()):
                if pipe not in ready and time.monotonic() - worker.since < most_seconds:
                    continue
                job, result = worker.job, worker.result() if pipe in ready else None
                if isinstance(result, Exception):
                    raise result
                retry = result is None and worker.tries < _TRIES
                following = job if retry else upcoming
                if result is not None and following is not None:
                    worker.give(following)
                else:
                    busy.pop(pipe).stop()
                    if following is not None:
                        fresh = _Worker(work, following, worker.tries + 1 if retry else 1)
                        busy[fresh.pipe] = fresh
                if not retry:
                    upcoming = next(waiting, None)  # Read while the workers are busy.
                    yield job, result
    finally:
        for worker in busy.values():
            worker.stop()


class _Worker(Generic[Job]):
    def __init__(self, work: Callable[[Job], object], job: Job, tries: int = 1) -> None:
        # Spawning is the one way that every system has, and wasmtime's threads would not survive a fork.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, work), daemon=True)
        # A new worker imports from its current folder first, and that may hold a student's random.py.
        here = Path.cwd()
        os.chdir(Path(os.__file__).parent)
        try:
            self._process.start()
        finally:
            os.chdir(here)
        theirs.close()
        self.give(job, tries)

    def give(self, job: Job, tries: int = 1) -> None:
        self.job, self.tries, self.since = job, tries, time.monotonic()
        with suppress(OSError):  # If the worker is dead, `result` will find that out.
            self.pipe.send(job)

    def result(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(pipe: Any, work: Callable[[Any], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C, and stops its workers.
    gc.freeze()  # What has been imported is never garbage, and need not be looked through again and again.
    with suppress(EOFError, OSError):  # The parent has gone.
        while True:
            job = pipe.recv()
            try:
                result = work(job)
            except Exception as error:
                result = error
            pipe.send(result)
