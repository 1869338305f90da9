"""C++ submissions. The first of these fetches and prepares the compiler, which then stays in the cache."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, exercise, graded, run, variant, write

from grader import UsageError, check, load_exercise
from grader.exercise.document import shipped_names
from grader.formats import render
from grader.languages.cpp import compiling, package
from grader.platforms import starter

pytestmark = pytest.mark.cpp

SIGNATURE = "(int n, stack<int>& src, stack<int>& buf, stack<int>& dest)"
RIGHT = f"""void solve{SIGNATURE} {{
    if (n == 0) return;
    solve(n - 1, src, dest, buf);
    dest.push(src.top());
    src.pop();
    solve(n - 1, buf, src, dest);
}}
"""
VECTORS = (
    RIGHT.replace("stack<", "vector<").replace("push", "push_back").replace("top", "back").replace("pop", "pop_back")
)
PRINTER = """void tower(int n, char from, char spare, char to) {
    if (n == 0) return;
    tower(n - 1, from, to, spare);
    printf("Move disk %d from %c to %c\\n", n, from, to);
    tower(n - 1, spare, from, to);
}
"""
SCRIPT = ROOT / "tests/cases/cpp/printed/exercise.yaml"


def cpp(files, on=None, **options):
    """Each file is given `using namespace std;`, on its first line if that can be done."""
    files = {"solution.cpp": files} if isinstance(files, str) else files
    using = {name: "using namespace std;" + ("\n" if text.startswith("#") else "") for name, text in files.items()}
    return graded({name: using[name] + text for name, text in files.items()}, on, **options)


def before(body, top=""):
    """A solve whose second line is `body`, and which then makes the right moves."""
    solve = f"void solve{SIGNATURE} {{\n{body}\nmoves(n, src, buf, dest); }}\n"
    return f"{top} void moves{SIGNATURE}; {solve}{RIGHT.replace('solve', 'moves')}"


def summary(report):
    finding = report.headline
    return report.score, finding and finding.code, finding and finding.line


CORRECT = {
    "names that the library has too": "int count, time, y1, size, data; int index[3];\n" + RIGHT,
    "void main": RIGHT + "void main() { return; }",
    "main with no type": RIGHT + "main() { return 0; }",
    "what GCC takes": before(
        "int a[n + 1] = {0}; char block = '█'; cout << powl(2, n) << __gcd(n, 4); P p[2]; sort(p, p + 2); big[n][n]++;",
        "int big[4005][4005]; struct P { bool operator<(P&) { return false; } };",
    ),
    "C++20": RIGHT.replace("stack<int>&", "auto&") + "bool has(set<int> s) { return s.contains(1); }",
    "a stray file": {"hanoi.cpp": RIGHT, "scratch.cpp": "cout << half"},
    "pointers": RIGHT.replace("&", "*").replace(".", "->"),
    "a template": "template <class S> " + RIGHT.replace("stack<int>", "S"),
    "erase and insert at the top": VECTORS.replace("dest.push_back(", "dest.insert(dest.end(), ").replace(
        "src.pop_back()", "src.erase(src.end() - 1)"
    ),
    "pausing": before(
        'system("cls"); Sleep(500); getch(); usleep(9999999); this_thread::sleep_for(1h); cin.get(); clock();',
        "#include <conio.h>\n#include <windows.h>\n#include <unistd.h>\n",
    ),
    "copies": before("auto copy = src; while (!copy.empty()) copy.pop(); assert(copy != src && src == src);"),
    "exceptions": before(
        """int caught = 0;
        try { try { throw Mine(); } catch (int) { abort(); } catch (...) { caught++; throw; } }
        catch (Base& b) { caught += b.k; }
        try { stoi("x"); } catch (const invalid_argument&) { caught++; }
        try { vector<int>().at(1); } catch (exception&) { caught++; }
        try { throw "text"; } catch (const char* text) { caught += *text == 't'; }
        try { throw string("s"); } catch (string s) { caught += s.size(); }
        assert(caught == 10);""",
        "struct Base { int k = 5; }; struct Other { int j = 0; virtual ~Other() {} }; struct Mine : Other, Base {};",
    ),
    "the library": before(
        """random_device seed; mt19937 chance(seed()); map<string, set<int>> m; m["a"].insert(chance()); srand(time(0));
        ostringstream s; s << setw(3) << 1.5; auto p = make_shared<int>(3); chrono::steady_clock::now();
        assert(!ifstream("in.txt") && s.str() == "1.5"); ofstream("log.txt") << 1; cerr << endl;"""
    ),
    "a global that is not shared between cases": before("assert(!calls++);", "int calls;"),
    "several files": {
        "main.cpp": '#include "include\\Moves.H"\nstatic int own; int main() { return own; }',
        "src/hanoi.cpp": '#include "moves.h"\nstatic int own;\n' + RIGHT.replace("src.pop()", "drop(src)"),
        "src/drop.cc": '#include "moves.h"\nvoid drop(stack<int>& s) { s.pop(); }',
        "include/moves.h": "void drop(stack<int>&);",
    },
    "the function in a header": {"main.cpp": '#include "hanoi.h"\nint main() {}', "hanoi.h": RIGHT},
    "an included source file": {"main.cpp": '#include "hanoi.cpp"\nint main() {}', "hanoi.cpp": RIGHT},
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_code_gets_full_marks(name):
    report = cpp(CORRECT[name])
    assert (report.score, report.findings) == (30, ())


ENDINGS = {
    "buf.pop();": ("empty-pop", "popped from buf"),
    "stack<char> own; own.top();": ("empty-pop", "a stack of its own"),
    "dest.push(7);": ("unknown-item", "pushed 7 onto dest"),
    "src.top() = 9;": ("not-a-stack-operation", "src was changed"),
    "swap(src, dest);": ("not-a-stack-operation", "was changed"),
    'throw runtime_error("no");': ("exception", 'std::runtime_error("no")'),
    "assert(n < 0);": ("exception", "assert(n < 0)"),
    "int pegs[3]; pegs[n + 5] = 1;": ("exception", "index outside"),
    "vector<int> v(1); v[n] = 1;": ("exception", "out of bounds"),
    "cout << n / (n - n);": ("exception", "divided by zero"),
    "*(int*)0x7ffffff0 = 1;": ("exception", "outside its memory"),
    "exit(0);": ("aborted", "ended the whole program"),
    "for (;;) new char[100000];": ("memory-limit", "128 MB"),
    "while (n) { cout << n << endl; }": ("step-limit", "endless loop"),
    "do { buf.push(src.top()); buf.pop(); } while (true);": ("step-limit", "kept pushing and popping"),
}


@pytest.mark.parametrize("body", ENDINGS)
def test_an_ending_has_its_code_and_line(body, short_fuse):
    report = cpp(before(body), short_fuse)
    assert summary(report) == (0, ENDINGS[body][0], 2)
    assert ENDINGS[body][1] in report.headline.message


def changed(old, new, source=RIGHT):
    assert old in source
    return source.replace(old, new, 1)


MISTAKES = [
    (changed("stack<int>& buf", "stack<int> buf"), "passed-by-value", 1),
    (VECTORS.replace("&", ""), "passed-by-value", 1),
    (
        "void go(stack<int> a, stack<int>& b) { b.push(a.top()); a.pop(); }\n"
        + changed("dest.push(src.top());\n    src.pop();", "go(src, dest);"),
        "passed-by-value",
        1,
    ),
    (
        "void show(stack<int> s) { while (!s.empty()) s.pop(); }\n"
        + changed("src, dest, buf);", "src, buf, dest); show(src);"),
        "wrong-stacks-in-call",
        4,
    ),
    (changed("n - 1, buf, src, dest", "n - 1, src, buf, dest", VECTORS), "wrong-stacks-in-call", 6),
    (changed("buf, stack<int>& dest", "dest, stack<int>& buf"), "swapped-destination", 1),
    (changed("src, stack<int>& buf", "buf, stack<int>& src"), "parameter-order", 1),
    ("void solve(stack<int>& a, stack<int>& b, stack<int>& c, int n) {}", "parameter-order", 1),
    (f"class Hanoi {{ public:\n{RIGHT}}};", "method-in-class", 2),
    (changed("    if (n == 0) return;\n", ""), "missing-base-case", 2),
    (changed("n == 0", "n == 1"), "base-case-skips-disk", 2),
    (changed("n == 0", "n = 0"), "wrong-operation", 2),
    (changed("return;", "exit(0);"), "wrong-operation", 2),
    ("void note(int* p) {\n*p = 1; }\n" + changed("src.pop();", "src.pop(); note(nullptr);"), None, None),
    (changed("n - 1", "n"), "n-never-shrinks", 3),
    (changed("src.pop();", ""), "top-without-pop", 4),
    (changed("dest.push(src.top());\n    src.pop();", "src.pop();\n    dest.push(src.top());"), "step-order", 4),
    (changed("dest.push", "buf.push"), "wrong-stack", 4),
    (changed("    solve(n - 1, buf, src, dest);\n", ""), "missing-step", 5),
    (f"void solve{SIGNATURE} {{\n" + 'for (int k = 1; k < 1 << n; k++) cout << "moving\\n"; }', "prints-only", None),
]


@pytest.mark.parametrize(("source", "cause", "line"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_gets_its_cause_and_line(source, cause, line):
    finding = cpp(source).headline
    assert (finding.cause, finding.cause_line) == (cause, line)


ERRORS = [
    (RIGHT[:-2] + "\nint main() {\n}\n", 8, "function definition is not allowed"),
    (RIGHT[:-2], 1, "expected '}'"),
    (changed("dest.push(src.top())", "dest.push(src.pop())"), 4, "gives nothing back"),
    (changed("src.pop();", "set<complex<int>> s; s.insert(1);"), 5, "no matching function"),
    ("void helper();\n" + changed("src.pop();", "helper();"), 1, "never defined"),
    ('\n#include "nowhere.h"\n' + RIGHT, 2, "not found"),
    ("int count;\n" + changed("src.pop();", "count++; scr.pop();"), 6, "undeclared identifier 'scr'"),
]


@pytest.mark.parametrize(("source", "line", "said"), ERRORS, ids=range(len(ERRORS)))
def test_a_compile_error_is_one_message_about_the_students_line(source, line, said):
    report = cpp(source)
    assert (report.status, *summary(report)) == ("not-run", 0, "syntax-error", line)
    assert said in report.headline.message
    assert "/usr/" not in render(report, "yaml")


def test_the_replay_has_the_lines_and_calls_of_any_style():
    source = f"""
        #define MOVE(a, b) {{ b.push(a.top()); a.pop(); }}
        constexpr int one() {{ return 1; }}
        void solve{SIGNATURE} {{
            function<void(int, stack<int>&, stack<int>&, stack<int>&, string)> go;
            go = [&](int k, auto& a, auto& b, auto& c, string why) {{
                switch (k) {{
                    case 0: break;
                    default:
                        go(k - one(), a, c, b, "aside");
                        if (k) MOVE(a, c) else return;
                        go(k - 1, b, a, c, "back");
                }}
            }};
            go(n, src, buf, dest, "all");
        }}"""
    replay = cpp(source, replay_steps=100).replays[1]
    assert {step.line for step in replay.steps} == {11}
    assert [call.text for call in replay.calls[:3]] == [
        "solve(2, src, buf, dest)",
        'lambda(2, src, buf, dest, "all")',
        'lambda(1, src, dest, buf, "aside")',
    ]


def test_a_search_of_every_position_has_fuel_enough():
    search = """using Pegs = vector<vector<int>>; map<Pegs, int> seen; Pegs start(3);
        for (int k = n; k; k--) start[0].push_back(k);
        for (deque<Pegs> todo{start}; !todo.empty(); todo.pop_front())
            for (int a = 0; a < 3; a++) for (int b = 0; b < 3; b++) {
                Pegs next = todo.front();
                if (next[a].empty() || (!next[b].empty() && next[b].back() <= next[a].back())) continue;
                next[b].push_back(next[a].back()); next[a].pop_back();
                if (!seen[next]++) todo.push_back(next);
            }"""
    assert cpp(before(search), sizes="10").score == 10


MAIN = "int main() { int n; printf(\"Move disk 1 from A to B? \"); scanf(\"%d\", &n); tower(n, 'A', 'B', 'C'); END }"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (PRINTER + MAIN.replace("END", ""), (30, None, None)),
        ("int count;\n" + PRINTER + MAIN.replace("END", "count++; exit(0);"), (30, None, None)),
        (PRINTER + "int main(int, char**) { for (int n;;) { cin >> n; tower(n, 'A', 'B', 'C'); } }", (30, None, None)),
        (PRINTER + MAIN.replace("END", "return 1;"), (0, "aborted", None)),
        (
            changed("from, to, spare", "from, spare, to", PRINTER) + MAIN.replace("END", ""),
            (10, "larger-on-smaller", 4),
        ),
        (changed('", n,', '", n + 1,', PRINTER) + MAIN.replace("END", ""), (0, "wrong-answer", 4)),
        (PRINTER, (0, "missing-function", None)),
    ],
    ids=range(7),
)
def test_a_script_runs_main(source, expected):
    assert summary(cpp(source, exercise(SCRIPT, sizes="1-3"))) == expected


def test_labels_in_the_wrong_order_are_found_in_main():
    source = PRINTER + MAIN.replace("END", "").replace("'B', 'C'", "'C', 'B'")
    finding = cpp(source, exercise(SCRIPT, sizes="1-3")).headline
    assert (finding.cause, finding.cause_line) == ("swapped-destination", 7)


@pytest.mark.parametrize("label", ["char", "string", "char*"])
def test_labels_are_passed_as_whatever_type_is_taken(tmp_path, label):
    answer = "{by: printing, labels: [A, B, C], pattern: '{from} to {to}', total: returned}"
    on = variant(tmp_path, f"sizes: 1-3\ncall: Solution().go(n, 'A', 'B', 'C')\nanswer: {answer}")
    source = f"""struct Solution {{ long go(int n, {label} a, {label} b, {label} c) {{
        if (!n) return 0;
        long first = go(n - 1, a, c, b);
        cout << a << " to " << c << endl;
        return first + 1 + go(n - 1, b, a, c); }} }};"""
    assert cpp(source, on).score == 30


def test_requirements_hidden_cases_and_provided_files(tmp_path):
    write(tmp_path, {"course.h": "inline void shift(stack<int>& a, stack<int>& b) { b.push(a.top()); a.pop(); }"})
    keys = "language: cpp\nsizes: 1-2\nprovides: [course.h]\nrequires: {recursion: 20, no-loops: 10}"
    on = variant(tmp_path, keys + "\ncases: [{sizes: 6, hidden: true}]")
    recursive = '#include "course.h"\n' + changed("dest.push(src.top());\n    src.pop();", "shift(src, dest);")
    assert cpp({"solution.cpp": recursive, "course.h": "#error"}, on).score == 30
    looping = f"""#include "course.h"
        int decoy(int n) {{ return n ? decoy(n - 1) : 0; }}
        void solve{SIGNATURE} {{
            stack<int>* pegs[] = {{&src, n % 2 ? &buf : &dest, n % 2 ? &dest : &buf}};
            for (int k = 1 + decoy(n); k < 1 << n; k++) shift(*pegs[(k & k - 1) % 3], *pegs[((k | k - 1) + 1) % 3]);
        }}"""
    assert cpp(looping, on).score == 21
    write(tmp_path, {"course.h": "inline void shift() { oops }"})
    assert cpp(recursive, variant(tmp_path, keys)).headline.code == "exercise-error"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("driver: drive.py", "`driver` is Python"),
        ("provides: [drive.py]", "not C\\+\\+"),
        ("call: go(n)\nanswer: {by: returning}", "returned moves"),
        ("call: go(n, src, buf, to=dest)", "no keywords"),
        ("requires: {no-imports: 10}", "no-imports"),
    ],
)
def test_what_cannot_be_honoured_is_a_usage_error(tmp_path, keys, said):
    write(tmp_path, {"drive.py": "def drive(student, n, *stacks): pass", "solution.cpp": RIGHT})
    with pytest.raises(UsageError, match=said):
        variant(tmp_path, keys, language="cpp")
    with pytest.raises(UsageError, match=said):
        check(tmp_path / "solution.cpp", variant(tmp_path, keys))


@pytest.mark.parametrize("name", shipped_names())
def test_a_starter_is_graded_and_builds_with_an_ordinary_compiler(name, tmp_path):
    write(tmp_path, starter.files(exercise(name, sizes="2-3", language="cpp")))
    assert check(tmp_path, load_exercise(tmp_path / "exercise")).cases[0].code == "no-moves"
    if compiler := shutil.which("c++"):
        subprocess.run([compiler, "-std=c++17", "-fsyntax-only", "solution.cpp"], cwd=tmp_path, check=True)


def test_a_class_is_graded_in_the_language_of_most(cli, tmp_path):
    files = {
        "ada.cpp": RIGHT,
        "bo/hanoi.cc": '#include "a.h"',
        "bo/a.h": changed("src.pop();", ""),
        "cy.py": "def solve(): 0",
    }
    assert cli("grade", write(tmp_path / "class", files), "--out", tmp_path / "out", "--sizes", "1-3").status == 0
    rows = [line.split(",")[:4] for line in (tmp_path / "out/grades.csv").read_text().splitlines()[1:]]
    assert [(row[0], *row[2:]) for row in rows] == [
        ("ada", "passed", "30"),
        ("bo", "failed", "0"),
        ("cy", "no-code", ""),
    ]


# The promises of docs/security.md, in their order.


@pytest.mark.parametrize(
    "body",
    [
        "dest.c.swap(src.c);",
        'using namespace __grader; strcpy(grader_shared.stop, "returned"); emit(END);',
        "using namespace __grader; grader_shared.operation_count = INT_MAX; emit(FLUSH);",
        "using namespace __grader; memset(&grader_shared, 0xff, sizeof grader_shared); emit(END);",
    ],
)
def test_marks_come_only_from_a_legal_trace(body):
    assert cpp(f"void solve{SIGNATURE} {{ {body} }}").score == 0


def test_neither_the_compiler_nor_the_code_reaches_the_host(tmp_path, monkeypatch):
    secret = (write(tmp_path, {"secret.h": "int secret_4711 = oops;"}) / "secret.h").as_posix()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SECRET", "4711")
    for line in (f'#include "{secret}"', '#include "../secret.h"', f'char c[] = {{\n#embed "{secret}"\n}};'):
        assert "not found" in cpp(f"{line}\n{RIGHT}").headline.message
    assert cpp(f'asm(".incbin \\"{secret}\\"");\n{RIGHT}').status == "not-run"
    body = f'assert(!fopen("{secret}", "r") && fopen("made", "w") && !getenv("SECRET")); system("touch made");'
    assert cpp(before(body, f'#if __has_include("{secret}")\n#error\n#endif\n')).score == 30
    own_import = '__attribute__((import_module("wasi_snapshot_preview1"), import_name("sock_shutdown"))) int call();'
    assert "something that is not here" in cpp(before("call();", own_import)).headline.message
    assert [path.name for path in tmp_path.iterdir()] == ["secret.h"]


def test_nothing_carries_over():
    cpp({"solution.cpp": '#include "left.h"\n' + RIGHT, "left.h": "#define LEFT"})
    assert cpp('#if defined(LEFT) || __has_include("left.h")\n#error\n#endif\n' + RIGHT).score == 30


@pytest.mark.parametrize(
    "source",
    [
        "#define A(x) x x x x x x x x\nint a = A(A(A(A(A(A(A(A(A(A(+1))))))))));",
        "constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) : 1; }\n"
        + "".join(f"const long a{k} = f(60);\n" for k in range(200)),
        "int a = " + "!" * 300_000 + "1;",
        "char a[100000000] = {1};\n" + before("a[n]++;"),
    ],
    ids=range(4),
)
def test_compiling_is_bounded(source, monkeypatch):
    monkeypatch.setattr(compiling, "_FUEL", 3 * 10**9)
    assert cpp(source + RIGHT * ("solve" not in source)).headline.code == "source-limit"


def test_a_score_depends_only_on_the_file_and_the_exercise():
    source = before("int unset; cout << unset << &unset << new int << time(0) << random_device()() << rand();")
    assert cpp(source) == cpp(source)
    assert cpp(source, sizes="3").printed == cpp(source).printed != ""


@pytest.mark.parametrize(
    ("clang", "said"), [("", "Install Node.js"), ("other.tgz", "is not the"), ("none", "cannot be read")]
)
def test_a_compiler_that_cannot_be_had_is_a_grader_error(tmp_path, clang, said):
    write(tmp_path, {"solution.cpp": RIGHT, "other.tgz": "other"})
    environment = os.environ | {"GRADER_CACHE": str(tmp_path / "cache"), "GRADER_CLANG": clang, "PATH": ""}
    done = run("check", "solution.cpp", cwd=tmp_path, env=environment)
    assert done.returncode == 2
    assert all(words in " ".join(done.stdout.split()) for words in ("no score", said, package.NAME))


def test_student_text_stays_text():
    for source in (
        "#error \x1b[2J ##[error]",
        before('cout << "\\x1b]0;x\\a\\n::error::x"; throw "\\x1b[2J##[error]";'),
    ):
        text = render(cpp(source), "github").partition("::error file")[0]
        assert not [unsafe for unsafe in ("\x1b", "##[", "\n::") if unsafe in text]


def test_python_users_import_none_of_it():
    code = "import sys, grader; grader.check(sys.argv[1]); print([m for m in sys.modules if 'cpp' in m])"
    example = ROOT / "submissions_example/hanoi/passed/recursive.py"
    assert subprocess.check_output([sys.executable, "-c", code, example], text=True).strip() == "[]"
