"""Lets a long trace be judged on another core while the guest makes more of it. At n = 20 that saves a sixth."""

from concurrent.futures import Future, ThreadPoolExecutor

from grader.core.judge import Judge


class Overlapping:
    """A violation is heard exactly one piece late, so that no run depends on timing. Use it in a `with` block."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._thread = ThreadPoolExecutor(1)
        self._last: Future[bool] | None = None

    def __enter__(self) -> "Overlapping":
        return self

    def __exit__(self, *_: object) -> None:
        self._verdict()
        self._thread.shutdown()

    def feed(self, operations: str) -> bool:
        if is_legal := self._verdict():
            self._last = self._thread.submit(self._judge.feed, operations)
        return is_legal

    def _verdict(self) -> bool:
        return not self._last or self._last.result()
