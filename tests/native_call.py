"""Calls `solve` in ./solution.py under ordinary Python, in one of the manual's two ways. It uses none of the grader.

usage: native_call.py (imported | program) N (stacks | labels) RESULT_FILE
"""

import ast
import importlib
import io
import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import ModuleType

way, n, given, result_file = sys.argv[1], int(sys.argv[2]), sys.argv[3], sys.argv[4]
sys.path[0] = "."
tracked_stack = importlib.import_module("tracked_stack")


def call(solve):
    recorder, names = tracked_stack.Recorder(), ("src", "buf", "dest")
    stacks = [tracked_stack.Stack(range(n, 0, -1) if name == "src" else (), name) for name in names]
    for number, stack in enumerate(stacks):
        stack._record_with(recorder, [number, None], {item: [number, item] for item in range(1, n + 1)})
    if way == "program":
        sys.stdin, sys.stdout = io.StringIO(), sys.__stdout__
    print("<call>")
    try:
        result = {"returned": solve(n, *(stacks if given == "stacks" else "ABC"))}
    except BaseException as error:
        result = {"raised": type(error).__name__}
    sys.stdout.flush()
    Path(result_file).write_text(json.dumps(result | {"operations": recorder.operations}, default=str))
    os._exit(0)


def imported():
    module = {"__name__": "solution"}
    for node in ast.parse(Path("solution.py").read_text()).body:
        with suppress(BaseException):
            exec(compile(ast.Module([node], []), "solution.py", "exec"), module)
    call(module["solve"])


def as_a_program():
    module = sys.modules["__main__"] = ModuleType("__main__")

    def on_event(frame, event, argument):
        solve = getattr(module, "solve", None)
        if event == "call" and solve and frame.f_code is solve.__code__:
            call(solve)

    sys.setprofile(on_event)
    threading.setprofile(on_event)
    with suppress(BaseException):
        exec(compile(Path("solution.py").read_text(), "solution.py", "exec"), vars(module))
    sys.setprofile(None)
    for thread in set(threading.enumerate()) - {threading.main_thread()}:
        thread.join()
    call(module.solve)


imported() if way == "imported" else as_a_program()
