"""The entry point under wasmtime. Everything at the top level runs once, and the image is a snapshot of the result."""

import gc
import json
import re
import sys

import wit_world

from grader.core.protocol import Term, Watch, Way

from .serving import Guest


def _rehearse(guest: Guest) -> None:
    """Lets Python specialise the grader's own code now, and not in every instance."""
    source = "def pour(n, a, b):\n    if n > 0:\n        b.push(a.pop())\n        pour(n - 1, a, b)\n"
    source += "def tell(n):\n    for k in range(n):\n        print('a', 'b')\n    return [('a', 'b')] * n\n"
    files = {"students": {"solution.py": source}, "provided": {}, "driver": None, "main": "", "names": ["pour"]}
    reading = {"by": Way.STACKS, "pattern": "", "labels": ["a", "b"], "move": "", "total": "", "returns_total": False}
    call = [Term.CALL, [Term.NAME, "pour"], [[Term.VALUE, 3], [Term.STACK, 0], [Term.STACK, 1]], []]
    case = {"call": call, "reading": reading, "start": [[3, 2, 1], []], "n": 3, "skip": [], "is_small": True}
    telling = case | {"call": [Term.CALL, [Term.NAME, "tell"], [[Term.VALUE, 3]], []]}
    # Else each entry of the type cache that a case replaces would touch the page of some unrelated name.
    vars(sys)["_clear_internal_caches"]()
    for _ in range(40):
        guest.run(json.dumps(case | {"files": files}), len)
        for way in (Way.PRINTING, Way.RETURNING):
            stated = reading | {
                "by": way,
                "pattern": "{from}  {to}",
                "move": r"(?i)(?P<from>a|b|\w{1,40}) ?(?P<to>a|b) ?\.?",
            }
            guest.run(json.dumps(telling | {"reading": stated}), len)
            re.purge()
        guest.run(json.dumps(case | {"survey": True, "most_steps": 99}), len)
        guest.run(json.dumps(case | {"patches": [["solution.py", 4, 8, "pour"]], "most_steps": 99}), len)
        guest.run(json.dumps(case | {"watch": [Watch.STEPS, 0, 6]}), len)
    del guest._source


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
_guest = Guest(sys.stdlib_module_names | {"_sysconfigdata__wasi_wasm32-wasi"})
_rehearse(_guest)
gc.collect()
gc.freeze()
_ballast = _fill_the_heap()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, request: str) -> str:
        return _guest.run(request, wit_world.emit)
