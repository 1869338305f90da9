"""Times C++ from a fresh install and an empty cache, beside g++ compiling and running the same file. Needs npm."""

import os
import tempfile
from functools import partial
from pathlib import Path

from bench import ROOT, install, once, side_by_side

CASES = ROOT / "tests/cases/cpp"
MAIN = """
int main() {
    for (int n = 1; n <= 10; n++) {
        std::%s<int> a, b, c;
        for (int disk = n; disk; disk--) a.%s(disk);
        solve(n, a, b, c);
    }
}
"""


def main(work):
    grader = install(work / "ours", ROOT) / "grader"
    os.environ["GRADER_CACHE"] = str(work / "cache")
    first = once([grader, "check", CASES / "vectors.cpp"], says="passed")
    print(f"First use: {first.seconds:.0f} s, {first.megabytes:.0f} MB\n")
    print(f"{'File':26}{'grader':>9}{'MB':>5}{'g++':>9}{'ratio':>7}")
    for name, status in (
        *((name, 0) for name in ("helper_by_reference.cc", "vectors.cpp", "try_catch.cpp", "own_frames.cxx")),
        ("swapped_arguments.cpp", 1),
    ):
        source = work / name
        source.write_text(
            (CASES / name).read_text() + MAIN % (("vector", "push_back") if "vec" in name else ("stack", "push"))
        )
        ours, theirs = side_by_side(
            7,
            partial(once, [grader, "check", source], status=status),
            partial(once, ["sh", "-c", f"g++ {name} && (./a.out || [ {status} = 1 ])"], cwd=work),
        )
        times = f"{ours.seconds:7.2f} s{ours.megabytes:5.0f}{theirs.seconds:7.2f} s"
        print(f"{name:26}{times}{ours.seconds / theirs.seconds:7.2f}")
    in_c = CASES.parent / "as-compiled/malloc_without_a_cast.c"
    ours, theirs = side_by_side(
        7,
        partial(once, [grader, "check", in_c, "--exercise", in_c.parent / "exercises/program.yaml"]),
        partial(once, ["sh", "-c", f"gcc {in_c} && for n in 1 2 3 4; do echo $n | ./a.out; done"], cwd=work),
    )
    print(f"{in_c.name:26}{ours.seconds:7.2f} s{ours.megabytes:5.0f}{theirs.seconds:7.2f} s")
    endless = once([grader, "check", CASES / "endless_loop.cpp"], status=1)
    print(f"An endless loop: {endless.seconds:.1f} s")

    (work / "class").mkdir()
    for number in range(40):
        source = (CASES / "helper_by_reference.cc").read_text().replace("buf", f"spare{number}")
        (work / f"class/student{number}.cpp").write_text(source)
    for jobs in ("1", "2"):
        timing = once([grader, "grade", work / "class", "--out", work / jobs, "--jobs", jobs], says="40 passed")
        print(f"A class of 40, with --jobs {jobs}: {timing.seconds:.1f} s, {timing.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
