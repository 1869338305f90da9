"""Moves that are printed or returned, and scripts."""

import random
import textwrap

import pytest
from fake_program import tower
from helpers import CORRECT, EXAMPLES, exercise, graded, variant

from grader import UsageError

PRINTED = (EXAMPLES / "hanoi-printed/passed/recursive.py").read_text()
PLAN = "def plan(n, a='A', b='B', c='C'):\n"
PLAN += "    return plan(n - 1, a, c, b) + [(n, a, c)] + plan(n - 1, b, a, c) if n else []\n"
LETTERS = "labels: [A, B, C]"


@pytest.fixture
def answer(tmp_path):
    """Grades a function `f(n)` with this body, which can call `plan`."""

    def run(body, how, top="", sizes="1-3", **options):
        source = f"def f(n):\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n{PLAN}import sys\n{top}"
        return graded(source, variant(tmp_path, f"call: f(n)\nsizes: {sizes}\nanswer: {{{how}}}"), **options)

    return run


@pytest.mark.parametrize("seed", range(40))
def test_one_list_of_moves_gets_one_verdict_in_every_way(tmp_path, seed):
    chance = random.Random(seed)
    moves = [move[1:] for move in tower(3, 0, *chance.choice([(1, 2), (1, 2), (2, 1)]))]
    for _ in range(chance.choice([0, 1, 1, 2])):
        place, a, b = chance.randrange(len(moves) + 1), *chance.sample(range(3), 2)
        moves[place : place + chance.randrange(2)] = chance.choice([[], [(a, b)], [(a, b), (b, a)]])
    labels = "labels: [0, 1, 2], pattern: '{from} to {to}'"
    ways = [
        ("call: f(src, buf, dest)", "for a, b in MOVES: s[b].push(s[a].pop())"),
        (f"call: f()\nanswer: {{by: printing, {labels}}}", "for a, b in MOVES: print(a, 'to', b)"),
        (f"call: f()\nanswer: {{by: returning, {labels}}}", "return MOVES"),
        (f"call: f()\nanswer: {{by: returning, {labels}}}", "yield from map(list, MOVES)"),
        (f"call: f()\nanswer: {{by: returning, {labels}}}", "return '\\n'.join('%d to %d' % m for m in MOVES)"),
    ]
    reports = [
        graded(f"MOVES = {moves}\ndef f(*s):\n    {body}", variant(tmp_path, f"sizes: 3\n{keys}"))
        for keys, body in ways
    ]
    verdicts = {(r.score, r.cases[0].code, r.cases[0].moves, r.headline and r.headline.move) for r in reports}
    assert len(verdicts) == 1, moves


BY_PRINTING = f"by: printing, {LETTERS}, pattern: 'Step {{move}}: disk {{item}}, {{from}} -> {{to}}.'"
EACH = "for k, (d, a, b) in enumerate(plan(n), 1): "


@pytest.mark.parametrize(
    "body",
    [
        "print('STEP', k, ':  disk', d, ',', a.lower(), '->', b, '\\r')",
        "print(f'\\x1b[1mStep {k:03}: disk {d}, {a}->{b}\\x1b[0m', flush=True)",
        "print(f'\\x1bcStep {k}: disk {d}, {a} -> {b}')",
        "print(f'\\x1b]0;Hanoi\\aStep {k}: disk {d}, {a} -> {b}\\x1b(B\\x1b[m\\a')",
        "[sys.stdout.write(c) for c in f'Step {k}: disk {d}, {a} -> {b}.\\n']",
        "sys.stdout.buffer.write(f'\\nStep {k}: disk {d}, {a} -> {b}'.encode())",
        "[print(f'Step {k}: disk {d}, {a} -> {b}', file=f) for f in (sys.stderr, sys.stdout)]",
        "print('Step', k, 'x' * 5000, '\\nStep 1: ' + 'disk 1, ' * 100, f'\\nStep {k}: disk {d}, {a} -> {b}')",
    ],
)
def test_how_a_move_is_printed_does_not_matter(answer, body):
    assert answer(EACH + body, BY_PRINTING, sizes="1-5").findings == ()


@pytest.mark.parametrize(
    ("line", "said", "move"),
    [
        ("Step {k}: disk {d + (k == 3)}, {a} -> {b}", "printed a move of disk 2 from B, but disk 1 is on top", 3),
        ("Step {min(k, 2)}: disk {d}, {a} -> {b}", "printed the number 2 for move 3", 3),
        ("Step {k}: disk {d}, {a} -> {b * k}", "with CC in it", 2),
        ("Step {k}: disk {d}, {chr(67) if k == 1 else a} -> {b}", "printed a move from C, which was empty", 1),
        ("Step {k}: disk {d}, {b if k == 3 else a} -> {b}", "from C to C", 3),
        ("Step {k}: disk {d - 2}, {a} -> {b}", "disk -1, and there is no such disk", 1),
        ("Step {k}: disk {d + 0.5}, {a} -> {b}", "disk 1.5, and there is no such disk", 1),
    ],
)
def test_a_wrong_line_is_found_at_its_print(answer, line, said, move):
    headline = answer(f"pass\n{EACH}print(f'{line}')", BY_PRINTING, sizes="2").headline
    assert (said in headline.message, headline.move, headline.line) == (True, move, 3)
    assert list(headline.actual) == ["A", "B", "C"]


def test_a_remembered_line_is_not_taken_for_one_with_another_number(answer):
    how = f"by: printing, {LETTERS}, pattern: 'disk {{item}} {{from}} {{to}} step {{move}}'"
    assert answer(EACH + "print('disk', d, a, b, 'step', k)", how, sizes="1-6").findings == ()
    assert answer(EACH + "print('disk', k, a, b, 'step', d)", how, sizes="1-2").score == 10


@pytest.mark.parametrize(
    ("how", "line"),
    [
        (f"{LETTERS}, pattern: '{{from}}{{to}}'", "print('thinking'); print(a + b)"),
        ("labels: [left peg, mid peg, 'peg #3'], pattern: '{{{from}}} ({to})'", "print('{%s} (%s)' % (N[a], N[b]))"),
    ],
)
def test_odd_patterns_and_labels(answer, how, line):
    names = "N = dict(A='left peg', B='Mid  peg', C='peg #3')"
    assert answer(EACH + line, f"by: printing, {how}", names).findings == ()


@pytest.mark.parametrize(
    ("total", "last", "said"),
    [
        ("'{count} moves for {n}'", "print(1, 'moves for', n); print(f'{k:,} moves for {n}.')", None),
        ("'{count} moves'", "print(k + 1, 'moves')", "printed 1,023 moves, but printed a total of 1,024"),
        ("'{count} moves'", "pass", "but printed no total"),
        ("'{count} moves'", "print(float(k), 'moves')", None),
        ("'{count} moves'", "print(-k, 'moves')", "but printed a total of -1,023"),
        ("'{count} moves for {n}'", "print(k, 'moves for', 0)", "says that n is 0"),
        ("returned", "return 2.0**n - 1", None),
        ("returned", "return str(k)", "but returned '1023'"),
    ],
)
def test_the_total(answer, total, last, said):
    how = f"by: printing, {LETTERS}, pattern: '{{from}} {{to}}', total: {total}"
    report = answer(f"{EACH}print(a, b)\n{last}", how, sizes="10")
    assert said in report.headline.message if said else report.findings == ()


def test_a_demo_does_not_add_to_the_answer(answer):
    top = "count = 0\ndef main(): f(2)\nmain()\nresult = f(3)\nprint(result)"
    body = "global count\nfor d, a, b in plan(n):\n    count += 1\n    print(f'Step {count}: disk {d}, {a} -> {b}')"
    assert answer(body, BY_PRINTING, top).findings == ()


@pytest.mark.parametrize(
    ("result", "said"),
    [
        ("None", "returned None, and not the moves"),
        ("2**n - 1", "returned 1, and not the moves"),
        ("'A to C'", "and not the moves"),
        ("['AC']", "is 'AC', which is not a move"),
        ("[plan(n)]", "which is not a move"),
        ("[(1, 3)]", "with 1 in it, which is no stack: (1, 3)"),
        ("[('1', 'A', 'C')]", "which is not a move"),
    ],
)
def test_a_result_of_the_wrong_shape(answer, result, said):
    headline = answer(f"return {result}", f"by: returning, {LETTERS}").headline
    assert (headline.code, said in headline.message) == ("wrong-answer", True)


@pytest.mark.parametrize(
    "source",
    [
        "def f(n, a='A', b='B', c='C'):\n    if not n: return []\n    first = f(n - 1, a, b, c)\n"
        "    first.append((a, c))\n    return first + f(n - 1, b, a, c)",
        "def f(n, a='A', b='B', c='C'):\n    if n:\n        yield from f(n - 1, a, b, c)\n        yield a, c\n"
        "        yield from f(n - 1, b, a, c)",
    ],
    ids=["list", "generator"],
)
def test_a_returned_move_has_its_line_and_its_calls(tmp_path, source):
    returning = variant(tmp_path, f"call: f(n)\nsizes: 3\nanswer: {{by: returning, {LETTERS}}}")
    report = graded(source, returning, replay_steps=99)
    outer = "f(3, 'A', 'B', 'C')" if "yield" in source else "f(3)"
    assert [(frame.call, frame.line) for frame in report.headline.calls] == [(outer, 3), ("f(2, 'A', 'B', 'C')", 4)]
    assert (report.headline.cause, [step.line for step in report.replays[0].steps]) == ("wrong-stacks-in-call", [4] * 4)


@pytest.mark.parametrize(
    ("by", "body"),
    [
        ("printing", "while True: print('A B\\nB A')"),
        ("printing", "while True: print('thinking')"),
        ("returning", "while True: yield from ('A B', 'B A')"),
        ("returning", "while True: yield ''"),
    ],
)
def test_an_endless_answer_meets_the_usual_limits(answer, by, body):
    how = f"by: {by}, {LETTERS}, pattern: '{{from}} {{to}}'}}\nlimits: {{fuel: 300000000"
    headline = answer(body, how).headline
    assert (headline.code, headline.line) == ("step-limit", 2)


@pytest.mark.parametrize(
    ("name", "source", "cause", "are_right"),
    [
        ("hanoi", CORRECT.replace("dest.push(src.pop())", "print(f'to {dest} from {src}')"), "prints-only", True),
        (
            "hanoi",
            PLAN + "def solve(n, a, b, c): return [move[1:] for move in plan(n, a, c, b)]",
            "returns-moves",
            False,
        ),
        ("hanoi-printed", PLAN + "def hanoi(n, a, c, b): return plan(n)", "returns-moves", True),
        ("hanoi-printed", PRINTED.replace("Move disk {n} from", "Take"), "other-wording", True),
        ("hanoi-printed", "def hanoi(n, a, b, c): print('Going from', a, 'to', b)", None, None),
    ],
    ids=range(5),
)
def test_another_way_of_answering_is_named_and_judged(name, source, cause, are_right):
    report = graded(source, exercise(name, sizes="1-3"))
    assert (report.score, report.headline.cause) == (0, cause)
    assert not cause or ("themselves are right" in report.headline.hint) == are_right


def test_stacks_in_the_call_are_only_to_look_at(tmp_path):
    returning = variant(tmp_path, "sizes: 1-3\nanswer: {by: returning}")
    assert graded(CORRECT, returning).headline.cause == "uses-stacks"
    assert graded(PLAN + "def solve(n, a, b, c): return a.pop() and plan(len(a) + 1, a, b, c)", returning).score == 30


SHOW = "for _, a, b in plan(n): print(a, 'to', b)"


@pytest.mark.parametrize(
    ("program", "score", "said"),
    [
        (f"print('A to B')\nn = int(input('A to C'))\n{SHOW}", 30, None),
        (f"import sys, turtle\nn = int(open(0).read())\n{SHOW}\nsys.exit(0)\nprint('A to B')", 30, "turtle"),
        (f"while True:\n    n = int(input())\n    {SHOW}", 30, None),
        (f"n = int(input())\n{SHOW}\nraise SystemExit(1)", 0, "with an error"),
        (f"n = int(input())\n1 / 0\n{SHOW}", 0, "ZeroDivisionError"),
        (f"n = int(input())\ninput('Your name?')\n{SHOW}", 0, "more input than there is"),
        (f"n = 3\n{SHOW}", 10, "never reads"),
        (f"while True:\n    try: n = int(input())\n    except: continue\n    {SHOW}", 30, None),
        (f"n = int(input())\n{SHOW}\ntry: input()\nexcept EOFError: raise SystemExit(1)", 30, None),
        ("n = int(input())\nprint('A to C')\ninput()", 10, "asked for more input, and there was none"),
        ("import sys\nfor _, a, b in plan(int(input())):\n    print(a, 'to', b)\n    sys.stdin.readline()", 30, None),
        ("print(*(f'{a} to {b}' for _, a, b in plan(int(input()))), sep='\\n', end='')\ninput()", 30, None),
        (f"import atexit\nn = int(input())\n@atexit.register\ndef show():\n    {SHOW}\ninput()", 30, None),
        (f"import os\nn = int(input(os.environ['HOME']))\n{SHOW}", 30, None),
    ],
    ids=range(14),
)
def test_a_script(tmp_path, program, score, said):
    script = variant(
        tmp_path, f"script: {{stdin: \"{{n}}\\n\"}}\nsizes: 1-3\nanswer: {{{LETTERS}, pattern: '{{from}} to {{to}}'}}"
    )
    report = graded({"main.py": f"from planning import plan\n{program}", "planning.py": PLAN}, script)
    assert report.score == score
    assert said in f"{report.headline.message} {report.headline.hint}" if said else report.findings == ()


@pytest.mark.parametrize(
    ("call", "source"),
    [
        (
            "Game(src, buf, dest).play(2 * n)",
            "class Game:\n def __init__(s, *t): s.t = t\n def play(s, k): solve(k // 2, *s.t)",
        ),
        ("go([src, buf], {'to': dest}, (-n, None))", "def go(a, b, c): solve(-c[0], *a, b['to'])"),
        ("list(go(n, src, buf, dest))", "def go(*a): yield solve(*a)"),
    ],
)
def test_any_call(call, source):
    assert graded(CORRECT + source, exercise(sizes="1-3", call=call)).findings == ()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("call: f(n, A, C)\nanswer: {by: returning, labels: [A, B, C]}", "put it in quotes"),
        ("call: f(n, src, buf, dest, *[])", "cannot be part of a call"),
        ("call: f(1 // (n - 2), src, buf, dest)", "divides by zero"),
        ("call: f(n)", "add `answer`"),
        ("answer: {by: printing}", "add `answer.pattern`"),
        ("answer: {labels: [A, B, C]}", "add `by`"),
        ("answer: {by: returning, labels: [A, B]}", "one for each"),
        ("answer: {by: returning, labels: [A, B, a]}", "letter case"),
        ("answer: {by: returning, total: returned}", "nothing else can be returned"),
        ("answer: {total: moves}", "has no {count}"),
        ("answer: {by: printing, pattern: '{form} {to}'}", "{form} is no placeholder"),
        ("answer: {by: printing, pattern: '{from} {to'}", "brace"),
        ("answer: {by: printing, pattern: '{from} {to} {to}'}", "twice"),
        ("answer: {by: printing, pattern: '{item}{from} {to}'}", "put a space"),
        ("script: {stdin: '{size}'}\nanswer: {pattern: '{from} {to}'}", "use {n}"),
        ("script: {stdin: '{n}\\n'}\nanswer: {pattern: '{from} {to}'}", "double quotes"),
        ("script: {stdin: n}\nanswer: {pattern: '{from} {to}'}", "never told the size"),
        ("answer: {by: printing, pattern: '{from} {to}\\n'}", "double quotes"),
        ("call: f(n, 'A', 'B', 'C')\nanswer: {by: returning}", "set `answer.labels`"),
        ("call: f(3)\nanswer: {by: returning}", "same for every size"),
        ("driver: d.py\ncall: f(n)", "only one of"),
        ("driver: nowhere.py", "No such file"),
        ("provides: [data.txt]", "cannot be imported"),
        ("file: a/b.py", "no folder"),
        ("requires: {recursive: 20}", "did you mean 'recursion'"),
        ("credit: {parity: 120}", "at most 100"),
        ("start: {tower: [src, buf]}", "only a goal"),
    ],
)
def test_a_mistake_in_a_key_gives_its_line(tmp_path, text, said):
    with pytest.raises(UsageError, match=r"exercise\.yaml, line 3: ") as caught:
        variant(tmp_path, text)
    assert said in str(caught.value)


def test_a_hidden_case_leaves_no_line(tmp_path):
    hiding = "call: hanoi(n, 'A', 'C', 'B')\nsizes: 1\ncases: [{sizes: 2, hidden: true}]\nanswer: {" + BY_PRINTING + "}"
    source = "def hanoi(n, *a): print('Step 1: disk 1, A -> ' + ('C' if n == 1 else 'secret'))"
    report = graded(source, variant(tmp_path, hiding), replay_steps=99)
    assert (report.score, "secret" in repr(report)) == (10, False)


def test_prose_in_the_shape_of_a_move_is_passed_over(answer):
    body = "print('Welcome to Hanoi')\nfor _, a, b in plan(n): print(a, 'to', b)"
    assert answer(body, f"by: printing, {LETTERS}, pattern: '{{from}} to {{to}}'").status == "passed"


def test_accents_match_however_they_are_composed(answer):
    body = "for _, a, b in plan(n): print(a, '\u00e0', b)"
    assert answer(body, f"by: printing, {LETTERS}, pattern: '{{from}} a\u0300 {{to}}'").status == "passed"


@pytest.mark.parametrize("demo", ["count = f(3)", "for k in (2, 3):\n    count = 0\n    print(f(k))"])
def test_a_demo_that_resets_the_counter_is_still_a_demo(answer, demo):
    body = "global count\nfor _, a, b in plan(n): count += 1; print(a, b)\nreturn count"
    how = f"by: printing, {LETTERS}, pattern: '{{from}} {{to}}', total: returned"
    assert answer(body, how, top=f"count = 0\n{demo}").status == "passed"


def test_stacks_beside_a_returned_answer_take_any_list_method(tmp_path):
    source = f"{PLAN}def f(n, a, b, c):\n    c.extend(a); a.clear(); c.insert(0, c.pop(0))\n    return plan(n)"
    keys = f"call: f(n, src, buf, dest)\nsizes: 1-3\nanswer: {{by: returning, {LETTERS}}}"
    assert graded(source, variant(tmp_path, keys)).status == "passed"


@pytest.mark.parametrize(
    ("make", "record", "result"),
    [
        ("Log()", "log.moves.append((a, c))", "log.moves"),
        ("Log()", "log.add(a, c)", "log.moves"),
        ("[].append", "log((a, c))", "log.__self__"),
        ("{'moves': []}", "log['moves'].append((a, c))", "log['moves']"),
        ("io.StringIO()", "print(a, 'to', c, file=log)", "log.getvalue()"),
        ("None", "pass", "chained(n, *'ABC')"),
    ],
)
def test_recursion_counts_wherever_it_keeps_the_moves(tmp_path, make, record, result):
    source = f"""
import io, itertools
class Log:
    def __init__(me): me.moves = []
    def add(me, a, c): me.moves.append((a, c))
def chained(n, a, b, c):
    return itertools.chain(chained(n - 1, a, c, b), [(a, c)], chained(n - 1, b, a, c)) if n else ()
def go(n, a, b, c, log):
    if n: go(n - 1, a, c, b, log); {record}; go(n - 1, b, a, c, log)
def f(n):
    log = {make}; go(n, *'ABC', log)
    return {result}
"""
    keys = f"call: f(n)\nsizes: 1-5\nanswer: {{by: returning, {LETTERS}, pattern: '{{from}} to {{to}}'}}"
    assert graded(source, variant(tmp_path, keys + "\nrequires: {recursion: 50}")).status == "passed"


def test_a_move_in_nearly_the_right_words_is_pointed_out(answer):
    body = "for disk, a, b in plan(n): print(a, 'too' if disk == 2 else 'to', b)"
    report = answer(body, f"by: printing, {LETTERS}, pattern: '{{from}} to {{to}}'")
    assert '"A too C" was not counted' in report.headline.message


@pytest.mark.parametrize(
    ("pattern", "line", "is_right"),
    [
        ("把{item}号盘从{from}移到{to}", "把 {d} 号盘从 {a} 移到 {b}。", True),
        ("把 {item} 号盘从 {from} 移到 {to}。", "把{d}号盘从{a}移到{b}", True),
        ("원반 {item}: {from}에서 {to}로", "원반{d}\uff1a{a} 에서 {b} 로", True),
        ("disk {item}\uff1a{from}\uff0c{to}", "disk {d}: {a}, {b}", True),
        ("把{item}号盘从{from}移到{to}", "把{d}号盘到{a}移从{b}", False),
        ("disk {item} from {from} to {to}", "disk {d} fr om {a} to {b}", False),
    ],
    ids=range(6),
)
def test_east_asian_spaces_and_punctuation_do_not_matter(answer, pattern, line, is_right):
    report = answer(f"{EACH}print(f'{line}')", f"by: printing, {LETTERS}, pattern: '{pattern}'")
    assert report.score == (30 if is_right else 0)


def test_an_int_enum_is_its_number(answer):
    top = "import enum\nPeg = enum.IntEnum('Peg', 'A B C')"
    assert (
        answer("return [(Peg[a], Peg[b]) for _, a, b in plan(n)]", "by: returning, labels: [1, 2, 3]", top).score == 30
    )
