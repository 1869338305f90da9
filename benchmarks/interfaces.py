"""Times every other way of using the grader, from a fresh install. The browser's row needs chromium on the PATH."""

import os
import shutil
import sys
import tempfile
import zipfile
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

from bench import CORRECT, EXAMPLES, ROOT, distinct, install, once, side_by_side, write_class

HANOI = EXAMPLES / "hanoi"
ENDLESS = "def solve(n, src, buf, dest):\n    while True:\n        {}\n"
PRINTING = """def hanoi(n, src, dest, buf):
    if n:
        hanoi(n - 1, src, buf, dest)
        print("Move disk", n, "from", src, "to", dest)
        hanoi(n - 1, buf, dest, src)
"""
MODELS = {
    "printed": PRINTING,
    "script": PRINTING + 'hanoi(int(input("Disks? ")), "A", "C", "B")\n',
    "returned": """def hanoi(n, src, dest, buf):
    return [*hanoi(n - 1, src, buf, dest), (src, dest), *hanoi(n - 1, buf, dest, src)] if n else []
""",
}
API_LOOP = """
import sys, grader
exercise = grader.load_exercise()
print(sum(grader.check(sys.argv[1], exercise).score for _ in range(1000)))
"""
OPEN_PAGE = """
import sys, time
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=sys.argv[1]).new_page()
    for name, act in (
        ("open", lambda: page.goto(sys.argv[2])),
        ("sort", lambda: page.evaluate("document.querySelector('#students thead button').click()")),
        ("search", lambda: page.fill("#search", "student42")),
    ):
        start = time.perf_counter()
        act()
        page.evaluate("new Promise(requestAnimationFrame)")
        print(f"{'That class in a browser: ' + name:48}{time.perf_counter() - start:8.3f} s")
"""


def show(name, command, runs=5, **options):
    (timing,) = side_by_side(runs, partial(once, command, **options))
    print(f"{name:48}{timing.seconds:8.3f} s{timing.megabytes:6.0f} MB", flush=True)


def one_submission(grader, work):
    check = [grader, "check"]
    once([*check, CORRECT, "--sizes", "20"])  # Long work has the image compiled again, once.
    for name in ("text", "json", "yaml", "junit", "github", "html"):
        show(f"check --format {name}", [*check, CORRECT, "--format", name])
    show("check: wrong stacks in a call", [*check, HANOI / "larger-on-smaller/swapped_first_call.py"], status=1)
    show("check: no base case", [*check, HANOI / "missing-base-case/no_base_case.py"], status=1)
    show("check: 59,048 moves where 1,023 do", [*check, HANOI / "not-optimal/through_the_middle.py"], status=1)
    show("check: prints 2 kB and sleeps at each move", [*check, HANOI / "passed/animates.py"])
    show("check: breadth-first search", [*check, HANOI / "passed/breadth_first.py"])
    show("check: endless moving", [*check, HANOI / "step-limit/shuffles_forever.py"], status=1)
    for body in ("pass", "print(src)"):
        (work / "endless.py").write_text(ENDLESS.format(body))
        show(f"check: while True: {body}", [*check, work / "endless.py"], status=1)
    show("check --sizes 20 --trace", [*check, CORRECT, "--sizes", "20", "--trace", work / "trace.jsonl"])
    show("check --sizes 22", [*check, CORRECT, "--sizes", "22"], runs=3)
    show(
        "check --sizes 18, lifting disks to look",
        [*check, HANOI / "passed/looks_by_lifting.py", "--sizes", "18"],
        runs=3,
    )


def exercises(grader):
    for folder in sorted(EXAMPLES.iterdir()):
        solution = min((folder / "passed").glob("*.py"), key=lambda path: path.stat().st_size)
        show(f"check --exercise {folder.name}", [grader, "check", solution, "--exercise", folder.name])
        show(f"verify {folder.name}", [grader, "verify", folder.name, "--examples", folder], runs=3)


def ways_of_answering(grader, work):
    """Each exercise is worked out from its model, which is then graded by it."""
    for way, model in MODELS.items():
        (path := work / f"{way}.py").write_text(model)
        show(f"new --from: {way}", [grader, "new", work / way, "--from", path], runs=1)
        for sizes in ("1-10", "20"):
            show(
                f"check: {way}, n = {sizes}",
                [grader, "check", path, "--exercise", work / way, "--sizes", sizes],
                runs=3,
            )
        everyone = write_class(work / f"{way}-class", [model] * 1000)
        show(
            f"grade 1,000: {way}",
            [grader, "grade", everyone, "--exercise", work / way, "--out", work / f"{way}-out"],
            runs=1,
            says="1,000 passed",
        )


def in_a_project(tools, work):
    once([tools / "grader", "starter", "--out", work / "starter"])
    shutil.copy(CORRECT, work / "starter/solution.py")
    show(
        "check with an exercise of your own",
        [tools / "grader", "check", "--exercise", "./exercise"],
        cwd=work / "starter",
    )
    show("pytest in a starter", [tools / "pytest"], says="10 passed", cwd=work / "starter")
    show("grader.check, 1,000 times", [tools / "python", "-c", API_LOOP, CORRECT], runs=3, says="100000")


def classes(tools, work):
    correct = CORRECT.read_text()
    slow = ("passed", "top-level-code", "step-limit")
    wrong = cycle(path.read_text() for path in sorted(HANOI.glob("*/*.py")) if path.parent.name not in slow)
    mixed = [*islice(wrong, 333), *[ENDLESS.format("pass"), ENDLESS.format("n += 1")] * 10, *[correct] * 647]
    outs = (work / f"out{number}" for number in count())
    for number, (name, sources) in enumerate(
        (
            ("30 correct", [correct] * 30),
            ("1,000 correct", [correct] * 1000),
            ("1,000: a third wrong, 2% endless", mixed),
        )
    ):
        folder = write_class(work / f"class{number}", sources)
        show(f"grade {name}", [tools / "grader", "grade", folder, "--out", next(outs)], runs=1)

    rows = ["Student,ID,Section,Hanoi (1)", "Points Possible,,,10.00"]
    with zipfile.ZipFile(work / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number in range(1, 10_001):
            download.writestr(f"student{number}_{number}_{90_000 + number}_hanoi.py", distinct(correct, number))
            rows.append(f"Student {number},{number},A,")
    (work / "export.csv").write_text("\n".join(rows))
    out = next(outs)
    command = [tools / "grader", "grade", work / "download.zip", "--out", out, "--gradebook", work / "export.csv"]
    show(
        "grade 10,000: a zip, a gradebook, feedback.zip", [*command, "--column", "Hanoi"], runs=1, says="10,000 filled"
    )
    if chromium := shutil.which("chromium"):
        sys.stdout.flush()
        os.spawnv(
            os.P_WAIT,
            tools / "python",
            [str(tools / "python"), "-c", OPEN_PAGE, chromium, (out / "index.html").as_uri()],
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        tools = install(work / "ours", ROOT, "pytest", "playwright")
        one_submission(tools / "grader", work)
        exercises(tools / "grader")
        ways_of_answering(tools / "grader", work)
        in_a_project(tools, work)
        classes(tools, work)
