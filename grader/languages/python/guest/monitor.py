"""Listens to the student's code, and to no other, through `sys.monitoring`."""

import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

monitoring: Any = vars(sys).get("monitoring")
_TOOL = 4


class Monitor:
    """For one case. Use it in a `with` block."""

    def __init__(self) -> None:
        self._events: dict[int, tuple[CodeType, int]] = {}

    def __enter__(self) -> "Monitor":
        return self

    def __exit__(self, *_: object) -> None:
        if self._events:
            for code, _events in self._events.values():
                monitoring.set_local_events(_TOOL, code, 0)
            monitoring.free_tool_id(_TOOL)
            self._events.clear()

    def listen(self, codes: list[CodeType], event: str, callback: Callable[..., object]) -> None:
        if codes and not self._events:
            monitoring.use_tool_id(_TOOL, "grader")
        number = getattr(monitoring.events, event)
        for code in codes:
            events = self._events.get(id(code), (code, 0))[1] | number
            self._events[id(code)] = code, events
            monitoring.set_local_events(_TOOL, code, events)
        if codes:
            monitoring.register_callback(_TOOL, number, callback)
