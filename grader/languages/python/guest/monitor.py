"""Listens to the student's code, and to no other, through `sys.monitoring`."""

import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

monitoring: Any = vars(sys).get("monitoring")


class Monitor:
    """For one case. Use it in a `with` block."""

    def __init__(self, tool: int) -> None:
        """`tool` is the number by which `sys.monitoring` tells it from another monitor."""
        self._tool = tool
        self._events: dict[int, tuple[CodeType, int]] = {}

    def __enter__(self) -> "Monitor":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def listen(self, codes: list[CodeType], event: str, callback: Callable[..., object]) -> None:
        if not codes:
            return
        if not self._events:
            monitoring.use_tool_id(self._tool, "grader")
        number = getattr(monitoring.events, event)
        for code in codes:
            events = self._events.get(id(code), (code, 0))[1] | number
            self._events[id(code)] = code, events
            monitoring.set_local_events(self._tool, code, events)
        monitoring.register_callback(self._tool, number, callback)

    def stop(self) -> None:
        if self._events:
            for code, _ in self._events.values():
                monitoring.set_local_events(self._tool, code, 0)
            monitoring.free_tool_id(self._tool)
            self._events.clear()
