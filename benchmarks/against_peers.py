"""Times the grader beside check50 and Pedal, each freshly installed, and prints the ratios."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

from bench import CORRECT, ROOT, install, once, side_by_side, write_class

PEERS = Path(__file__).resolve().parent / "peers"


def main(work):
    grader = install(work / "ours", ROOT) / "grader"
    theirs = install(work / "theirs", "check50==3.5.0", "pedal==3.0.4")
    os.environ["GRADER_CACHE"] = str(work / "cache")
    student = work / "student"
    student.mkdir()
    solution = shutil.copy(CORRECT, student / "solution.py")
    everyone = write_class(work / "class", [CORRECT.read_text()] * 1000)
    outs = (work / f"out{number}" for number in count())

    def check(*options):
        return lambda: once([grader, "check", solution, *options], says="passed")

    def check50(sizes):
        environment = os.environ | {"SIZES": " ".join(map(str, sizes)), "PYTHONPATH": str(PEERS)}
        command = [theirs / "check50", "--dev", PEERS / "for_check50", "-o", "json"]
        return lambda: once(command, says='"passed": true', cwd=student, env=environment)

    def pedal(submissions):
        command = [theirs / "pedal", "grade", "--threaded", PEERS / "for_pedal.py", submissions]
        return lambda: once(command, says=", 1.0\n", env=os.environ | {"PYTHONPATH": str(PEERS)})

    def grade():
        return once([grader, "grade", everyone, "--out", next(outs)], says="1,000 passed")

    first = once([grader, "check", solution], says="Building the sandbox")
    once([grader, "check", solution, "--sizes", "20"])  # Long work has the image compiled again, once.
    print(f"First run: {first.seconds:.1f} s, {first.megabytes:.0f} MB \n")
    print(f"{'Work':20}{'grader':>9}{'MB':>5}  {'Peer':8}{'time':>9}{'faster':>7}{'target':>8}")
    for name, runs, ours, peer_name, peer, target in (
        ("One check", 31, check(), "check50", check50(range(1, 11)), "2.2"),
        ("One check", 31, check(), "Pedal", pedal(solution), ""),
        ("1,000 submissions", 5, grade, "Pedal", pedal(everyone), "3"),
        ("One case of n = 20", 9, check("--sizes", "20"), "check50", check50([20]), "1"),
    ):
        a, b = side_by_side(runs, ours, peer)
        ratio = b.seconds / a.seconds
        print(f"{name:20}{a.seconds:7.3f} s{a.megabytes:5.0f}  {peer_name:8}{b.seconds:7.3f} s{ratio:7.2f}{target:>8}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
