"""A driver that runs in the sandbox, makes one call, and prints what it returns after what it printed."""

import sys
from itertools import islice
from typing import Any

CALL = "None"  # The host puts a call here.


def drive(student: Any, n: int, *stacks: object) -> None:
    result = eval(CALL, vars(sys.modules[student.__name__]) | {"n": n})
    if isinstance(result, str):
        print(f"\n<<text>>\n{result}")
    elif hasattr(result, "__iter__"):
        moves = list(islice(result, 200))
        is_text = all(isinstance(move, str) for move in moves)
        print(f"\n<<{'text' if is_text else 'tuples'}>>")
        for move in moves:
            print(move if is_text else " ".join(map(str, move)))
    else:
        print(f"\n<<value>>\n{result}")
