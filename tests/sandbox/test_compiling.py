"""C and C++ are compiled as written, and helped only when that fails. test_gcc.py holds them to a real compiler."""

import random
import shutil
import subprocess

import pytest
from helpers import ROOT, exercise, graded, variant, write

from grader import UsageError, check, load_exercise
from grader.platforms import starter

pytestmark = pytest.mark.cpp

EXERCISES = ROOT / "tests/cases/as-compiled/exercises"
STD = "#include <iostream>\nusing namespace std;\n"
HANOI = """void hanoi(int n, char a, char c, char b) {
    if (n == 0) return;
    hanoi(n - 1, a, b, c);
    printf("%c -> %c\\n", a, c);
    hanoi(n - 1, b, c, a);
}
"""
WRONG = HANOI.replace("a, b, c);", "a, c, b);")
DECLARATION = "void hanoi(int, char, char, char);\n"
MAIN = """int main() {
    int n;
    scanf("%d", &n);
    hanoi(n, 'A', 'C', 'B');
}
"""
COUNTING = """int moveTower(int n, char a, char c, char b) {
    if (n == 0) return 0;
    int total = moveTower(n - 1, a, b, c);
    printf("Move disk %d from %c to %c\\n", n, a, c);
    total += moveTower(n - 1, b, c, a) + 1;
    return total;
}
"""
BOTH = pytest.mark.parametrize("name", ["solution.cpp", "solution.c"])


def on(name):
    return exercise(EXERCISES / f"{name}.yaml")


def program(files):
    return graded({"main.cpp": files} if isinstance(files, str) else files, on("program"))


def ending_with(statements):
    return MAIN.replace("'B');\n", f"'B');\n{statements}\n")


def codes(report):
    return report.score, [finding.code for finding in report.findings]


REMARKS = [
    "void main() {",
    "using namespace std;",
    '#include "other.cpp"',
    "void hanoi(int n, char a, char c, char b) {",
    "int count; std::count }",
    "def solve(n):",
    "-*- coding: klingon -*-",
]


@pytest.mark.parametrize("seed", range(6))
def test_a_comment_or_a_string_never_changes_how_it_is_built(seed, tmp_path):
    chance = random.Random(seed)
    files = chance.choice(
        [
            {"main.cpp": STD + "int count;\n" + HANOI + ending_with("int a[n] = {0}; return count;")},
            {"main.cpp": HANOI + ending_with("cout << 1;")},
            {"main.cpp": DECLARATION + MAIN, "other.cpp": HANOI, "notes.cpp": "int unused;\n"},
            {"main.c": MAIN + HANOI},
        ]
    )
    remarked = {}
    for name, text in files.items():
        lines = (f"/*\n{chance.choice(REMARKS)}\n*/\n{line}" for line in text.splitlines(keepends=True))
        remarked[name] = "".join(lines) + f'static const char *note = "{chance.choice(REMARKS[:2])}";\n'
    plain, noisy = (write(tmp_path / str(number), each) for number, each in enumerate([files, remarked]))
    assert codes(check(noisy, on("program"))) == codes(check(plain, on("program")))


CLASHES = {
    "a variable, beside a member of that name": ("int size;", "vector<int> v(2); size = v.size(); return size - 2;"),
    "one that is compared": ("int count, rank;", "while (count < n && rank < 9) count++; return count - n;"),
    "one in a macro": ("int data;\n#define NEXT data++", "NEXT; return data - 1;"),
    "one in a namespace": ("namespace own { int end; } using namespace own;", "return end;"),
    "one in a namespace with no name": ("namespace { int fill; }", "return fill;"),
    "a class with members outside it": (
        "struct stack { stack(); string name(); };\nstack::stack() {}\nstring stack::name() { return {}; }",
        "stack s; return s.name().size();",
    ),
    "a class template that is declared first": (
        "template <class T> class queue;\nclass Node { template <class U> friend class queue; };\n"
        "template <class T> class queue { public: T pop(); };\ntemplate <class T> T queue<T>::pop() { return 0; }",
        "return queue<int>().pop();",
    ),
    "a template that is only a friend": (
        "template <class T> class Node { template <class U> friend class queue; };",
        "Node<int> node;",
    ),
    "two templates, of which the first is read last": (
        "template <class T> struct list { template <class U> friend class queue; T top(); };\n"
        "template <class T> T list<T>::top() { return 0; }",
        "return list<int>().top();",
    ),
    "a friend": ("struct Node { friend class list; struct stack* owner; }; class list {}; struct stack {};", "list l;"),
    "a class beside the library's": ("struct array {};", "array mine; std::array<int, 1> theirs;"),
    "one that is compared, beside a member": (
        "int size;",
        "while (size < string(n, 0).size()) size++; return size - n;",
    ),
    "a function of the C library": ("int y1, index[2], link;", "y1 = index[1] + link; return y1;"),
    "a macro of the library": ("const int INFINITY = 0;", "return INFINITY;"),
    "a function that fits worse than a template": ("int rotate(int, int, int) { return 0; }", "rotate('a', 'b', 'c');"),
    "a Windows function of its own": ("void itoa(int, char*, int) {} void gets(char*) {}", "itoa(1, 0, 2);"),
}


@pytest.mark.parametrize("kind", CLASHES)
def test_a_name_never_meets_one_from_a_header_that_was_not_included(kind):
    top, statements = CLASHES[kind]
    assert codes(program(f"{STD}{top}\n{HANOI}{ending_with(statements)}")) == (40, [])


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("int mine; int mine;", "redefinition of 'mine'"),
        ("max(1, 2.5);", "no matching function for call to 'max'"),
        ("list<int> l; sort(l.begin(), l.end());", "invalid operands"),
        ("assert(nothing);", "undeclared identifier 'nothing'"),
        ("count++;", "undeclared identifier 'count'"),
        ("const int k = 1; k = 2;", "const-qualified"),
        ("return;", "should return a value"),
    ],
)
def test_help_that_does_not_help_leaves_the_error_as_it_was(mistake, said):
    headline = program(STD + HANOI + ending_with(mistake)).headline
    assert (headline.code, headline.line, said in headline.message) == ("syntax-error", 13, True)


NO_COMPILER_ACCEPTS = {
    "no using": "void show() { cout << 1; }\n",
    "a broken main": "int main() { if (1) { nonsense here }\n",
    "a name from its own include": "#include <algorithm>\nusing namespace std; int count; int f() { return count; }\n",
}


@pytest.mark.parametrize("kind", NO_COMPILER_ACCEPTS)
def test_what_no_compiler_accepts_is_a_warning_for_a_call_and_an_error_for_a_program(kind):
    flaw = NO_COMPILER_ACCEPTS[kind]
    report = graded({"a.cpp": COUNTING + flaw}, on("counted"))
    assert (*codes(report), report.findings[0].line) == (40, ["does-not-compile"], 7 + flaw.count("\n"))
    assert codes(program(HANOI + flaw + ("" if "main" in flaw else MAIN))) == (0, ["syntax-error"])


@BOTH
def test_only_main_is_left_out(name):
    assert codes(graded({name: COUNTING + "int main() { x y z }"}, on("counted"))) == (40, ["does-not-compile"])
    report = graded({name: "int main() { x y z }\n" + COUNTING + "void f() { x y z }"}, on("counted"))
    assert (report.score, report.headline.code, report.headline.line) == (0, "syntax-error", 9)


@BOTH
@pytest.mark.parametrize(
    "head",
    ["int main(int c, char **v, char **e)", "void main()", "main()", "int main(int c, char *v)", "void main(int c)"],
)
def test_any_main_that_a_compiler_takes_is_run(name, head):
    assert codes(program({name: HANOI + MAIN.replace("int main()", head)})) == (40, [])


@BOTH
@pytest.mark.parametrize(
    ("statements", "score"),
    [("return 256;", 40), ("return -1;", 0), ("exit(3);", 0), ("getchar(); getchar(); return 1;", 40)],
)
def test_a_program_must_not_end_with_an_error_unless_its_input_has_run_out(name, statements, score):
    assert program({name: HANOI + ending_with(statements)}).score == score


def test_a_program_may_pause_after_each_move():
    assert program(HANOI.replace("a, c);", "a, c); getchar();") + MAIN).score == 40
    polling = HANOI.replace("a, c);", "a, c); if (kbhit()) exit(1);")
    assert program("#include <conio.h>\n" + polling + ending_with("while (!kbhit());")).score == 40


def test_a_long_solution_that_waits_for_a_key_at_each_move_is_heard_out():
    detour = 'puts("A -> B"); getch(); puts("B -> A"); getch();'
    assert program("#include <conio.h>\n" + HANOI + MAIN.replace("&n);", f"&n); {detour}")).score == 28


@pytest.mark.parametrize(
    "main",
    [MAIN.replace("int n;", "int n; while (getch() != 13);"), ending_with('do puts("Quit?"); while (getch() != 27);')],
    ids=["before its moves", "after them"],
)
def test_a_program_may_wait_for_one_key(main):
    assert program("#include <conio.h>\n" + HANOI + main).score == 40


@BOTH
def test_a_total_may_come_as_the_program_exits(name):
    total = 'int k; void show(void) { printf("Total moves: %d\\n", k); }\n'
    main = ending_with("k = (1 << n) - 1; atexit(show); getchar(); getchar();")
    assert graded({name: total + HANOI + main}, on("total")).score == 40


def test_files_live_in_memory_and_vanish_with_the_case():
    statements = """assert(!ifstream("log") && !fopen("nowhere/log", "w"));
        ofstream("log") << "a"; ofstream("./log", ios::app) << "b"; rename("log", "/tmp/kept");
        string text; ifstream("/tmp/kept") >> text; assert(text == "ab" && !ifstream("log")); ofstream("log");"""
    assert codes(program(STD + HANOI + ending_with(statements))) == (40, [])


def test_a_file_cannot_grow_past_the_memory():
    filling = 'static char block[1 << 20]; for (FILE* f = fopen("a", "w");;) fwrite(block, 1, sizeof block, f);'
    assert program(HANOI + ending_with(filling)).headline.code == "memory-limit"


@BOTH
@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("    return total;\n", "", "missing-return", 6),
        ("int total = ", "int total; total += ", "unset-name", 3),
        ("return total;", "return (2 ^ n) - 1;", "wrong-operation", 6),
        ('from %c to %c\\n", n, a, c', 'from %c to %c\\n", n * 1.0, a, c', "wrong-format", 4),
    ],
    ids=range(4),
)
def test_a_warning_is_evidence_for_a_cause(name, old, new, cause, line):
    headline = graded({name: COUNTING.replace(old, new)}, on("counted")).headline
    assert (headline.cause, headline.cause_line) == (cause, line)


def test_a_missing_return_is_named_and_no_number_is_quoted():
    counting = "int power(int n) { int result = 1 << n; }\n"
    main = ending_with('printf("Total moves: %d\\n", power(n) - 1);')
    report = graded({"a.cpp": counting + HANOI + main}, on("total"))
    assert report.score == 0
    assert report.headline.message.endswith(
        "power came to its end without a `return` of a value, and its result is used (n = 1)."
    )


@pytest.mark.parametrize("kind", ["int", "bool", "string", "char*"])
def test_a_missing_return_costs_nothing_if_the_result_is_not_used(kind):
    assert codes(program(STD + HANOI.replace("void", kind).replace("return;", "return {};") + MAIN)) == (40, [])


@pytest.mark.parametrize(
    "bystander", ["int unset; cerr << unset;", "int k; if (k = 0) {}", 'fprintf(stderr, "%d", 1.5);', "idle();"]
)
def test_a_warning_does_not_hide_the_real_mistake(bystander):
    source = f"{STD}int idle() {{}}\n" + WRONG.replace("return;", f"return; {bystander}") + MAIN
    assert program(source).headline.cause_line == 6


@pytest.mark.parametrize("making", ["Count c, *p = &c;", "Count* p = new Count;", "auto p = (Count*)malloc(4);"])
def test_what_was_never_set_is_not_zero(making):
    main = ending_with(f'{making} printf("Total moves: %d\\n", p->k + (1 << n) - 1);')
    report = graded({"a.cpp": "struct Count { int k; };" + HANOI + main}, on("total"))
    assert (report.score, report.headline.cause) == (0, "unset-name")


def test_what_was_never_set_is_not_minus_one_or_nearly_zero():
    assert program(HANOI + ending_with("return fabs(*new double) > 1;")).score == 0
    assert program(HANOI + ending_with("int top; return top + 1;")).score == 0


@BOTH
@pytest.mark.parametrize("meant", [0, 1])
def test_a_truth_value_that_is_never_returned_is_not_right_by_luck(name, meant):
    asking = f"int is(int n) {{ if (n == 0) return {1 - meant}; }}\n"
    report = program({name: asking + HANOI.replace("n == 0", "is(n)" if not meant else "!is(n)") + MAIN})
    assert (report.status, report.headline.cause) == ("failed", "missing-return")
    assert program({name: asking + HANOI + ending_with(f"return is(n) != {meant};")}).status == "failed"


def test_a_return_without_its_value_is_missing_too():
    assert graded({"a.c": COUNTING.replace("return 0;", "return;")}, on("counted")).headline.cause == "missing-return"


@BOTH
def test_a_format_of_another_width_does_what_it_does_on_linux(name):
    wide = "#include <stdio.h>\n#define int long long\n" + HANOI + MAIN.replace("int main", "signed main")
    assert codes(program({name: wide.replace('"%d"', '"%ld"')})) == (40, [])


def test_c_may_declare_a_function_of_the_library_in_the_old_way():
    assert program({"a.c": "long time(); int srand();\n" + HANOI + ending_with("srand(time(0));")}).score == 40


def test_c_is_given_the_header_of_a_function_that_needs_one():
    assert program({"a.c": HANOI + ending_with("assert(n);").replace("scanf", "scanf_s")}).score == 40


@pytest.mark.parametrize(
    "files",
    [
        {"main.cpp": DECLARATION.replace("void", "int") + MAIN, "tower.cpp": HANOI},
        {"main.c": HANOI + ending_with("((int (*)(int))hanoi + n - n)(0);")},
    ],
    ids=["declared with another result", "called through another pointer"],
)
def test_a_crash_that_only_webassembly_has_gets_no_score(files):
    assert program(files).score is None


TWO_DEFINITIONS = {
    "a copy with a number": ({"hanoi.cpp": WRONG + MAIN, "hanoi (1).cpp": HANOI + MAIN}, 10),
    "a copy with a word before": ({"main.cpp": HANOI + MAIN, "Copy of main.cpp": WRONG + MAIN}, 40),
    "a copy in a subfolder": ({"z.cpp": WRONG + MAIN, "old/z.cpp": HANOI + MAIN}, 10),
    "the exercise's file": ({"a.cpp": HANOI + MAIN, "src/Solution.cpp": WRONG + MAIN}, 10),
    "a test": (
        {"z.cpp": HANOI + MAIN, "check.cpp": '#define main old\n#include "z.cpp"\n#undef main\nint main() {}'},
        40,
    ),
    "the same text twice": ({"a.cpp": HANOI + MAIN, "b.cpp": HANOI + MAIN}, 40),
    "a copy of a helper": ({"main.cpp": DECLARATION + MAIN, "tower.cpp": HANOI, "tower2.cpp": WRONG}, 40),
    "a function that nothing needs": ({"main.cpp": HANOI + MAIN, "draft.cpp": WRONG}, 40),
    "a method named main": (
        {"a.cpp": "struct A { int main(); }; int A::main() { return 1; }", "b.cpp": HANOI + MAIN},
        40,
    ),
    "a broken original": ({"hanoi.cpp": HANOI + ending_with("x y"), "hanoi_old.cpp": HANOI + MAIN}, "syntax-error"),
    "a broken helper": ({"main.cpp": DECLARATION + MAIN, "t.cpp": HANOI + "x", "old/t.cpp": HANOI}, "syntax-error"),
    "a broken file of a like name": ({"t.cpp": DECLARATION + "x y", "t_main.cpp": HANOI + MAIN}, 40),
    "a broken heading": ({"t.cpp": HANOI + MAIN.replace("main()", "main("), "t (1).cpp": HANOI + MAIN}, "syntax-error"),
    "an original without it": ({"t.cpp": HANOI, "old/t.cpp": HANOI + MAIN}, "missing-function"),
    "two headers": ({"m.cpp": '#include "t.h"\n' + MAIN, "a/t.h": HANOI, "include/t.h": WRONG}, "missing-function"),
    "a header in its folder": ({"m.cpp": '#include "Z/t.h"\n' + MAIN, "a/t.h": HANOI, "x/z/t.h": WRONG}, 10),
    "two programs": ({"a.cpp": HANOI + MAIN, "hanoi.cpp": WRONG + MAIN}, "missing-function"),
    "two, of which one is broken": ({"a.cpp": HANOI + MAIN, "b.cpp": ending_with("x y")}, "missing-function"),
    "two helpers": ({"main.cpp": DECLARATION + MAIN, "one.cpp": HANOI, "two.cpp": WRONG}, "missing-function"),
}


@pytest.mark.parametrize("kind", TWO_DEFINITIONS)
def test_of_two_definitions_the_first_by_name_is_never_taken(kind):
    files, expected = TWO_DEFINITIONS[kind]
    for order in (files, dict(reversed(files.items()))):
        report = program(order)
        assert (report.headline.code if report.status == "not-run" else report.score) == expected


@pytest.mark.parametrize(
    "files",
    [{"a.cpp": HANOI}, {"a.cpp": HANOI + "int main() { hanoi(1, 'A', 'C', 'B'); }"}, {"a.c": HANOI}],
    ids=["no main", "a demo", "in C"],
)
def test_a_provided_main_is_the_program(tmp_path, files):
    write(tmp_path, {"main.cpp": DECLARATION + MAIN})
    keys = f"extends: {(EXERCISES / 'program.yaml').as_posix()}\nlanguage: cpp\nprovides: [main.cpp]"
    providing = load_exercise(write(tmp_path, {"exercise.yaml": f"schema_version: 1\n{keys}"}))
    assert codes(graded(files, providing)) == (40, [])
    assert codes(graded({"a.cpp": HANOI.replace("hanoi", "tower")}, providing)) == (0, ["syntax-error"])

    write(tmp_path, {"main.cpp": DECLARATION + "void nope();" + ending_with("nope();"), "examples/passed/a.cpp": HANOI})
    assert codes(graded({"a.cpp": HANOI}, load_exercise(tmp_path))) == (None, ["exercise-error"])


def test_a_python_script_beside_a_project_is_not_taken_for_the_answer(tmp_path):
    assert check(write(tmp_path, {"a.cpp": COUNTING, "plot.py": "print(1)"}), on("counted")).score == 40


def test_a_class_of_c_is_graded_and_its_doubts_need_a_look(cli, tmp_path):
    files = {"ada.c": HANOI + MAIN, "bo/main.c": MAIN, "bo/tower.c": WRONG, "di.cpp": STD + HANOI + MAIN}
    files |= {"cy/main.c": DECLARATION + MAIN, "cy/one.c": HANOI, "cy/two.c": WRONG}
    files["ed.c"] = (HANOI.replace("    printf", "    // 表\n    printf") + MAIN).encode("shift_jis")
    cli("grade", write(tmp_path / "class", files), "--out", tmp_path / "out", "--exercise", EXERCISES / "program.yaml")
    rows = [line.split(",") for line in (tmp_path / "out/grades.csv").read_text().splitlines()[1:]]
    assert {row[0]: row[2:4] for row in rows} == {
        "ada": ["passed", "40"],
        "bo": ["failed", "10"],
        "cy": ["needs-look", ""],
        "di": ["passed", "40"],
        "ed": ["needs-look", ""],
    }


@pytest.mark.parametrize(("label", "format"), [("char ", "%c"), ("int ", "%c"), ("const char *", "%s")])
def test_a_function_in_c_takes_its_labels_as_it_likes(label, format):
    source = COUNTING.replace("char ", label).replace("%c", format)
    assert codes(graded({"a.c": source}, on("counted"))) == (40, [])


@pytest.mark.parametrize(
    ("source", "code", "cause"),
    [
        (COUNTING.replace("moveTower", "tower"), "missing-function", "other-name"),
        ("int moveTower(int n) { return n; }", "wrong-signature", "missing-parameter"),
        (COUNTING.replace("a, b, c);", "a, c, b);"), "larger-on-smaller", "wrong-stacks-in-call"),
        (COUNTING.replace("if (n == 0) return 0;", ""), "recursion-limit", "missing-base-case"),
        (COUNTING.replace("= moveTower", "= moveTowr"), "syntax-error", None),
    ],
    ids=range(5),
)
def test_c_gets_the_same_feedback(source, code, cause):
    headline = graded({"a.c": source}, on("counted")).headline
    assert (headline.code, headline.cause, bool(headline.line)) == (code, cause, True)


def test_c_has_a_replay_and_requirements(tmp_path):
    demanding = variant(tmp_path, f"requires: {{no-recursion: 50}}\n{(EXERCISES / 'counted.yaml').read_text()[33:]}")
    report = graded({"a.c": COUNTING}, demanding, replay_steps=100)
    assert (report.score, report.replays[1].calls[1].text) == (20, "moveTower(1, 'A', 'B', 'C')")


def test_c_cannot_be_given_stacks():
    with pytest.raises(UsageError, match="C has no stacks"):
        graded({"a.c": HANOI})


@pytest.mark.parametrize("name", ["program", "counted"])
def test_a_starter_in_c_is_graded_and_builds_with_an_ordinary_compiler(name, tmp_path):
    write(tmp_path, starter.files(exercise(EXERCISES / f"{name}.yaml", language="c")))
    assert check(tmp_path, load_exercise(tmp_path / "exercise")).cases[0].code == "no-moves"
    if compiler := shutil.which("cc"):
        subprocess.run([compiler, "-Werror", "-fsyntax-only", "solution.c"], cwd=tmp_path, check=True)
