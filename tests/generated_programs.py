"""Seeded programs: styles of solution, right and wrong, crossed with what students put round them."""

import random
from textwrap import indent
from typing import NamedTuple

PRINTED = "answer: {by: printing, labels: [A, B, C], pattern: '{move}. disk {item}: {from} to {to}'}"
EXERCISES = {
    "stacks": "",
    "printed": f"call: solve(n, 'A', 'B', 'C')\n{PRINTED}",
    "returned": "call: solve(n, 'A', 'B', 'C')\nanswer: {by: returning, labels: [A, B, C]}",
    "script": f'script: {{stdin: "00{{n}}\\n"}}\n{PRINTED}',
}

# Each calls `step(disk, from, to)` for every move.
STYLES = [
    "def work(n, a, b, c):\n    if n == 0:\n        return\n    work(n - 1, a, c, b)\n    step(n, a, c)\n"
    "    work(n - 1, b, a, c)\n",
    "def work(n, a, b, c):\n    if n == 1:\n        return step(n, a, c)\n    work(n - 1, a, c, b)\n    step(n, a, c)\n"
    "    work(n - 1, b, a, c)\n",
    "def plan(n, a, b, c):\n    if n > 0:\n        yield from plan(n - 1, a, c, b)\n        yield n, a, c\n"
    "        yield from plan(n - 1, b, a, c)\ndef work(n, a, b, c):\n    moves = plan(n, a, b, c)\n    while True:\n"
    "        try:\n            print(step(*next(moves)) or '', end='')\n        except StopIteration:\n"
    "            break\n",
    "def work(n, a, b, c):\n    todo = [(n, a, b, c, False)]\n    while todo:\n        n, a, b, c, now = todo.pop()\n"
    "        if now:\n            step(n, a, c)\n        elif n > 0:\n"
    "            todo += [(n - 1, b, a, c, False), (n, a, b, c, True), (n - 1, a, c, b, False)]\n",
    "class Solver:\n    def go(self, n, a, b, c):\n        if n > 0:\n            self.go(n - 1, a, c, b)\n"
    "            step(n, a, c)\n            self.go(n - 1, b, a, c)\n"
    "def work(n, a, b, c):\n    Solver().go(n, a, b, c)\n",
    "TABLE = {0: []}\nfor n in range(1, 5):\n    TABLE[n] = [(d, -x % 3, -y % 3) for d, x, y in TABLE[n - 1]]\n"
    "    TABLE[n] += [(n, 0, 2)] + [(d, (1 - x) % 3, (1 - y) % 3) for d, x, y in TABLE[n - 1]]\n"
    "def work(n, a, b, c):\n    for d, x, y in TABLE[n]:\n        step(d, (a, b, c)[x], (a, b, c)[y])\n",
]
SLIPS = [
    ("n - 1, a, c, b", "n - 1, a, b, c"),
    ("n - 1, b, a, c", "n - 1, b, c, a"),
    ("step(n, a, c)", "step(n, a, a)"),
    ("step(n, a, c)", "step(n - 2, a, c)"),
    ("step(n, a, c)", "step(n, a, d)"),
    ("n == 0", "n == 1"),
    ("n > 0", "n > 1"),
    ("n == 0", "n == 9"),
]
ASIDES = [
    "print('moving', disk)",
    "print('from ' + a + ' to ' + b)",
    "print('disk ' + disk)",
    "try:\n    print('disk ' + disk)\nexcept TypeError:\n    print('no text')",
    "try:\n    print([][disk])\nexcept IndexError:\n    pass\nfinally:\n    print('.')",
    "with open('moves.log', 'a') as log:\n    print(disk, file=log)",
    "pathlib.Path('last.txt').write_text(str(disk))\nprint(open('last.txt').read())",
    "open('absent.txt')",
    "logging.info('disk %s', disk)",
    "time.sleep(0)",
    "sys.stdout.write('=\\n'); sys.stdout.flush()",
    "sys.stdout.flush(); os.write(sys.stdout.fileno(), b'=\\n')",
    "try:\n    input('Enter?\\n')\nexcept EOFError:\n    pass",
    "if disk == 3:\n    sys.exit(2)",
    "if disk == 2:\n    raise ValueError(disk)",
    "breakpoint()",
]
STEPS = {
    "stacks": "b.append(a.pop())",
    "printed": "print(f'{count}. disk {disk}: {a} to {b}')",
    "returned": "made.append((disk, a, b))",
}
START = "count = 0\nmade = []\n"
IMPORTS = "import atexit, io, logging, os, pathlib, sys, threading, time\n"

# DEMO is a call of `solve`, INNER one of `work`, and START sets the globals.
AROUND_A_FUNCTION = [
    "START",
    "START\nDEMO",
    "START\nINNER",
    "START\nDEMO\nSTART",
    "START\nprint(DEMO)\nprint('done')",
    "START\nsize = int(input('Disks? '))\nDEMO",
    "START\nDEMO\nsys.exit()",
    "START\n1 / 0\nDEMO",
    "for size in (1, 2):\n    START\n    DEMO",
    "if __name__ == '__main__':\n    START\n    DEMO",
    "if __name__ == '__main__':\n    DEMO\n    START",
    "if __name__ == '__main__':\n    START",
    "START\nif __name__ == '__main__':\n    INNER\n    DEMO",
    "def main():\n    global count, made\n    START\n    DEMO\nmain()",
    "def main():\n    global count, made\n    START\n    DEMO\nif __name__ == '__main__':\n    main()",
    "def main():\n    START\n    DEMO\nif __name__ == '__main__':\n    main()",
    "if __name__ == '__main__':\n    try:\n        size = int(input())\n        START\n        DEMO\n    except:\n"
    "        print('oops')\n    finally:\n        print('bye')",
    "if __name__ == '__main__':\n    input('Name? ')\n    input('Disks? ')\n    START\n    DEMO",
    "if __name__ == '__main__':\n    START\n    sys.stdout = io.StringIO()\n    DEMO",
    "if __name__ == '__main__':\n    START\n    threading.Thread(target=lambda: DEMO).start()",
]
READS = [
    "int(input())",
    "int(input('How many disks? '))",
    "int(sys.stdin.readline())",
    "int(sys.stdin.read())",
    "int(sys.stdin.buffer.readline())",
    "int(open(0).read())",
    "int(os.read(0, os.fstat(0).st_size))",
    "int(next(iter(sys.stdin)))",
    "int(io.FileIO(0).readall())",
    "int(os.fdopen(sys.stdin.fileno()).readline())",
    "int(open('/dev/stdin').readline())",
    "3",
]
# RUN reads the size and solves.
AROUND_A_SCRIPT = [
    "RUN",
    "def main():\n    RUN\nif __name__ == '__main__':\n    main()",
    "RUN\ninput('Press Enter')",
    "RUN\nprint('moves: ' + count)",
    "RUN\nsys.exit(0)\nprint('never')",
    "RUN\nsys.exit(3)",
    "RUN\nsys.stdout.flush()\nos._exit(0)",
    "RUN\nsys.stdout.flush()\nos._exit(1)",
    "try:\n    RUN\n    input()\nexcept EOFError:\n    sys.exit(1)",
    "try:\n    RUN\nexcept Exception as error:\n    print('failed')",
    "def main():\n    RUN\nthreading.stack_size(1 << 20)\nthreading.Thread(target=main).start()",
    "sys.stdout = held = io.StringIO()\natexit.register(lambda: sys.__stdout__.write(held.getvalue()))\nRUN",
    "sys.stdout = open(1, 'w', closefd=False)\nRUN",
    "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\nRUN",
    "sys.stdout = open('output.txt', 'w')\nRUN",
    "class Last:\n    def __del__(self):\n        print('bye')\nlast = Last()\nRUN",
]
ASKS_FOR_EVER = (
    "while True:\n    try:\n        size = int(input('Disks? '))\n    except:\n        print('Again')\n"
    "        continue\n    solve(size, 'A', 'B', 'C')"
)


class Generated(NamedTuple):
    kind: str
    files: dict[str, str]


def generate(seed):
    chance = random.Random(seed)
    kind = chance.choice(list(EXERCISES))
    way = "printed" if kind == "script" else kind
    style = chance.choice(STYLES)
    if chance.random() < 0.3:
        style = style.replace(*chance.choice(SLIPS), 1)
    asides = chance.sample(ASIDES, chance.choice([0, 0, 1, 1, 2]))
    body = [*asides, STEPS[way]]
    chance.shuffle(body)
    if way == "printed" or chance.random() < 0.4:
        body.insert(0, "global count\ncount += 1")
    step = "def step(disk, a, b):\n" + indent("\n".join(body), "    ") + "\n"
    solve = "def solve(n, a, b, c):\n    work(n, a, b, c)\n" + ("    return made\n" if way == "returned" else "")
    if chance.random() < 0.2:
        solve = (
            "def logged(f):\n    def wrapper(*given):\n        return f(*given)\n    return wrapper\n@logged\n" + solve
        )

    head = IMPORTS + "logging.basicConfig(filename='run.log', level=0)\n" * ("logging" in step)
    files = {}
    if chance.random() < 0.2:
        files["solving.py"] = "def step(*given):\n    return hook(*given)\n" + style
        style = "import solving\nfrom solving import work\nsolving.hook = step\n"
    surroundings = _around_a_script(chance) if kind == "script" else _around_a_function(chance, way)
    return Generated(kind, files | {"solution.py": f"{head}{step}{style}{solve}{surroundings}\n"})


def _around_a_function(chance, way):
    pegs = "'A', 'B', 'C'"
    if way == "stacks":
        pegs = "Stack([2, 1], 'src'), Stack([], 'buf'), Stack([], 'dest')"
    text = "from tracked_stack import Stack\n" + chance.choice(AROUND_A_FUNCTION)
    text = text.replace("DEMO", f"solve(2, {pegs})").replace("INNER", f"work(2, {pegs})")
    return text.replace("START", START.strip().replace("\n", "; "))


def _around_a_script(chance):
    if chance.random() < 0.1:
        return START + ASKS_FOR_EVER
    around, size = chance.choice(AROUND_A_SCRIPT), chance.choice(READS)
    if size == "3" and "input(" in around:
        size = READS[0]  # Or else its moves would come before its first read, and be a prompt.
    return START + around.replace("RUN", f"solve({size}, 'A', 'B', 'C')")
