"""Runs jobs in worker processes. Pebble's outlive one another's deaths, which the standard library's do not."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable
from concurrent import futures
from itertools import islice
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, TypeVar

import pebble

Job = TypeVar("Job")
Result = TypeVar("Result")

_TRIES = 2
_AHEAD = 3  # Jobs for each worker that are read before they are needed.
_WAKE_SECONDS = 0.25  # On Windows, Ctrl-C is not heard during a wait.
_this_workers_work: list[Callable[[Any], Any]] = []
pebble.CONSTS.sleep_unit = 0.01  # Its threads poll, and a small class would wait for them at the end.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int, most_seconds: float
) -> Generator[tuple[Job, Result | None], None, None]:
    """Each job with its result, as they finish. The result is None if two workers died or hung on that job.

    An exception in `work` ends the run and is raised here. Meanwhile, relative paths do not work.
    """
    waiting = iter(jobs)
    running: dict[futures.Future[Any], tuple[Job, int]] = {}
    # A new worker imports from its current folder first, and that may hold a student's random.py.
    here = Path.cwd()
    os.chdir(Path(os.__file__).parent)
    # Spawning is the one way that every system has, and wasmtime's threads would not survive a fork.
    pool = pebble.ProcessPool(workers, 0, _start, [work], multiprocessing.get_context("spawn"))
    try:
        _start_deaf_to_ctrl_c(pool)
        while True:
            for job in islice(waiting, _AHEAD * workers - len(running)):
                running[pool.schedule(_do, [job], timeout=most_seconds)] = job, 1
            if not running:
                return
            for future in futures.wait(running, _WAKE_SECONDS, futures.FIRST_COMPLETED).done:
                job, tries = running.pop(future)
                if not isinstance(future.exception(), pebble.ProcessExpired | futures.TimeoutError):
                    yield job, future.result()
                elif tries < _TRIES:
                    running[pool.schedule(_do, [job], timeout=most_seconds)] = job, tries + 1
                else:
                    yield job, None
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
        os.chdir(here)


def _start_deaf_to_ctrl_c(pool: pebble.ProcessPool) -> None:
    """The parent hears it and stops its workers. One that is still starting would print a traceback."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Starting it would unblock the signal.
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            _ = pool.active  # Asking starts it, and its threads and processes inherit the mask.
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _start(work: Callable[[Any], Any]) -> None:
    _this_workers_work.append(work)
    gc.freeze()  # What has been imported is never garbage, and need not be looked through again and again.


def _do(job: object) -> Any:
    return _this_workers_work[0](job)
