"""The entry point under wasmtime. Everything at the top level runs once, and the image is a snapshot of the result."""

import gc
import json
import re
import sys

import wit_world

from grader.core.words import Way
from grader.exercise.terms import Term
from grader.languages.inspector import Focus

from .serving import Server


def _rehearse(server: Server) -> None:
    """Lets Python specialise the grader's own code now, and not in every instance."""
    source = "def pour(n, a, b):\n    if n > 0:\n        b.push(a.pop())\n        pour(n - 1, a, b)\n"
    source += "def tell(n):\n    for k in range(n):\n        print('a', 'b')\n    return [('a', 'b')] * n\n"
    source += "if __name__ == '__main__':\n    from tracked_stack import Stack\n    pour(1, Stack([1]), Stack())\n"
    files: dict[str, object] = {"students": {"solution.py": source}, "provided": {}, "driver": None, "main": ""}
    files |= {"names": ["pour"], "function": "pour"}
    reading: dict[str, object] = {"by": Way.STACKS, "pattern": "", "labels": ["a", "b"], "move": "", "total": ""}
    reading |= {"returns_total": False, "is_east_asian": False, "is_loose": False}
    call = [Term.CALL, [Term.NAME, "pour"], [[Term.VALUE, 3], [Term.STACK, 0], [Term.STACK, 1]], []]
    case = {"call": call, "reading": reading, "start": [[3, 2, 1], []], "n": 3, "target_moves": 3}
    case |= {"as_program": False, "skip": [], "batch": 4}
    telling = case | {"call": [Term.CALL, [Term.NAME, "tell"], [[Term.VALUE, 3]], []]}
    stated = reading | {"pattern": "{from}  {to}", "move": r"(?i)(?P<from>a|b|\w{1,40}) ?(?P<to>a|b) ?\.?"}
    requests = [
        case | {"files": files, "only_load": True},
        case,
        telling | {"reading": stated | {"by": Way.PRINTING}},
        telling | {"reading": stated | {"by": Way.RETURNING}},
        case | {"list_edits": True, "most_steps": 99},
        case | {"patches": [["solution.py", 4, 8, "pour"]], "most_steps": 99},
        case | {"watch": [Focus.STEPS, 0, 6]},
    ]
    # Else each entry of the type cache that a case replaces would touch the page of some unrelated name.
    vars(sys)["_clear_internal_caches"]()
    for _ in range(40):
        for request in requests:
            server.answer(json.dumps(request), len)
        re.purge()
    del server._source


def _fill_the_heap() -> list[object]:
    """Takes every gap that building left, so that what a case allocates lies together on a few fresh pages."""
    ballast: list[object] = [None] * 50_000
    used = 0
    # Small objects are kept in pools by size, in steps of 8 bytes, and each size has gaps of its own.
    for size in (2**16, 2**13, 2**10, *range(520, 0, -8), 0):
        end = id(bytes(2**21))  # No gap is this large, so it lands at the end of the heap.
        while used < len(ballast) and id(filler := bytes(size) if size else float(used)) < end:
            ballast[used] = filler
            used += 1
    return ballast


# An instance starts as a view of the snapshot, and pays for each page of it that it touches. So keep them few.
_server = Server(sys.stdlib_module_names | {"_sysconfigdata__wasi_wasm32-wasi"})
_rehearse(_server)
gc.collect()
gc.freeze()
_ballast = _fill_the_heap()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, request: str) -> str:
        return _server.answer(request, wit_world.emit)
