"""One program gets one score, whichever language it is written in."""

import pytest
from helpers import graded, variant

EXERCISES = {
    "stacks": "",
    "call": "call: go(n, 'A', 'B', 'C')\n"
    "answer: {by: printing, labels: [A, B, C], pattern: '{from} to {to}', total: returned}",
    "script": "script: {stdin: \"{n}\\n\"}\nanswer: {labels: [A, B, C], pattern: '{from} to {to}'}",
}

# Each program is one of these, with at most one change.
PYTHON = {
    "stacks": """
def solve(n, a, b, c):
    if n == 0: return
    solve(n - 1, a, c, b)
    c.push(a.pop())
    solve(n - 1, b, a, c)
""",
    "call": """
def go(n, a, b, c):
    if n == 0: return 0
    total = go(n - 1, a, c, b)
    print(a, "to", c)
    return total + 1 + go(n - 1, b, a, c)
""",
}
PYTHON["script"] = PYTHON["call"] + "n = int(input())\ngo(n, 'A', 'B', 'C')\n# END"
CPP = {
    "stacks": """using namespace std;
void solve(int n, stack<int>& a, stack<int>& b, stack<int>& c) {
    if (n == 0) return;
    solve(n - 1, a, c, b);
    c.push(a.top()); a.pop();
    solve(n - 1, b, a, c);
}""",
    "call": """using namespace std;
double go(int n, char a, char b, char c) {
    if (n == 0) return 0;
    double total = go(n - 1, a, c, b);
    cout << a << " to " << c << endl;
    return total + 1 + go(n - 1, b, a, c);
}""",
}
CPP["script"] = CPP["call"] + "int main() { int n; cin >> n; go(n, 'A', 'B', 'C'); /* END */ }"
MOVE, CPP_MOVE = "c.push(a.pop())", "c.push(a.top()); a.pop();"
SHOW, CPP_SHOW = 'print(a, "to", c)', 'cout << a << " to " << c << endl;'
END, CPP_END = "# END", "/* END */"

# The way of answering, the score out of 40, the headline's code, and the change in Python and in C++.
TABLE = {
    "right": ("stacks", 40, None, "", ""),
    "a swapped call": ("stacks", 10, "larger-on-smaller", ("a, c, b", "a, b, c"), ("a, c, b", "a, b, c")),
    "a base case of 1": ("stacks", 0, "no-moves", ("== 0", "== 1"), ("== 0", "== 1")),
    "no base case": ("stacks", 0, "recursion-limit", ("n == 0", "False"), ("n == 0", "false")),
    "no pop": ("stacks", 0, "duplicated-item", (MOVE, "c.push(a.top())"), (" a.pop();", "")),
    "no push": ("stacks", 0, "dropped-item", (MOVE, "a.pop()"), (CPP_MOVE, "a.pop();")),
    "pushes another number": ("stacks", 0, "unknown-item", (MOVE, "c.push(a.pop() + 9)"), ("a.top()", "a.top() + 9")),
    "pops an empty stack": ("stacks", 0, "empty-pop", ("a.pop()", "b.pop()"), (CPP_MOVE, "b.pop();")),
    "a detour": (
        "stacks",
        28,
        "not-optimal",
        (MOVE, f"{MOVE}; a.push(c.pop()); {MOVE}"),
        (CPP_MOVE, f"{CPP_MOVE} a.push(c.top()); c.pop(); {CPP_MOVE}"),
    ),
    "stuck from 3 up": (
        "stacks",
        20,
        "step-limit",
        ("if n == 0", "while n > 2: pass\n    if n == 0"),
        ("if (", "while (n > 2); if ("),
    ),
    "exits": ("stacks", 0, "aborted", (MOVE, f"{MOVE}; exit(0)"), (CPP_MOVE, f"{CPP_MOVE} exit(0);")),
    "keeps a log": (
        "stacks",
        40,
        None,
        (MOVE, f"{MOVE}; print(n, file=open('log', 'a'))"),
        (CPP_MOVE, f'{CPP_MOVE} ofstream("log") << n;'),
    ),
    "misnamed": ("stacks", 0, "missing-function", ("solve", "hanoi"), ("solve", "hanoi")),
    "a right total": ("call", 40, None, "", ""),
    "a total of 7.0": ("call", 40, None, ("+ 1 +", "+ 1.0 +"), ("+ 1 +", "+ 1.0 +")),
    "a total of 1.5": ("call", 0, "wrong-answer", ("+ 1 +", "+ 1.5 +"), ("+ 1 +", "+ 1.5 +")),
    "a total that is never returned": (
        "call",
        0,
        "wrong-answer",
        ("return total + 1 + go", "go"),
        ("return total + 1 + go", "go"),
    ),
    "a move to the same peg": ("call", 0, "wrong-answer", ('"to", c', '"to", a'), ("<< c <<", "<< a <<")),
    "other words": ("call", 0, "no-moves", ('"to"', '"onto"'), (" to ", " onto ")),
    "moves on standard error": (
        "call",
        0,
        "no-moves",
        (SHOW, "import sys; print(a, 'to', c, file=sys.stderr)"),
        ("cout", "cerr"),
    ),
    "divides by zero": ("call", 0, "exception", ("+ 1 +", "+ 1 // (n - 1) +"), ("+ 1 +", "+ 1 / (n - 1) +")),
    "a right program": ("script", 40, None, "", ""),
    "ignores its input": ("script", 10, "wrong-final-state", ("go(n, 'A'", "go(1, 'A'"), ("go(n, 'A'", "go(1, 'A'")),
    "exits with 0": ("script", 40, None, (END, "exit(0)"), (CPP_END, "exit(0);")),
    "exits with 1": ("script", 0, "aborted", (END, "exit(1)"), (CPP_END, "return 1;")),
    "waits for Enter": ("script", 40, None, (END, "input()"), (CPP_END, "cin.get(); cin.get();")),
    "asks for another size": (
        "script",
        40,
        None,
        (END, "while True: go(int(input()), 'A', 'B', 'C')"),
        (CPP_END, "while (true) { cin >> n; go(n, 'A', 'B', 'C'); }"),
    ),
    "pauses at each move": (
        "script",
        40,
        None,
        (SHOW, f"{SHOW}; import sys; sys.stdin.readline()"),
        (CPP_SHOW, f"{CPP_SHOW} cin.get();"),
    ),
    "moves in a thread": (
        "script",
        40,
        None,
        ("go(n, 'A', 'B', 'C')", "import threading; threading.Thread(target=go, args=(n, *'ABC')).start()"),
        ("go(n, 'A', 'B', 'C')", "thread(go, n, 'A', 'B', 'C').join()"),
    ),
}


@pytest.mark.parametrize("name", ["solution.py", pytest.param("solution.cpp", marks=pytest.mark.cpp)])
@pytest.mark.parametrize("program", TABLE)
def test_a_program_has_one_score_in_both_languages(tmp_path, program, name):
    way, score, code, in_python, in_cpp = TABLE[program]
    source, change = (PYTHON[way], in_python) if name.endswith(".py") else (CPP[way], in_cpp)
    if change:
        assert change[0] in source
        source = source.replace(*change)
    report = graded({name: source}, variant(tmp_path, f"sizes: 1-4\nlimits: {{fuel: 500000000}}\n{EXERCISES[way]}"))
    assert (report.score, report.headline and report.headline.code) == (score, code)
