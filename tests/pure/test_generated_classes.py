"""Made-up rosters and downloads whose truth is known. No cell is ever wrong, and nobody is passed over in silence."""

import csv
import io
import os
import random
import unicodedata
from collections import Counter
from functools import partial
from typing import NamedTuple

import pytest
from fake_program import FakeProgram, tower
from helpers import write, zipped

from grader.course import marking
from grader.grading.grade import Backend

# Few, so that namesakes and swapped names are common.
NAMES = ["Lee", "Morgan", "Ada", "Zoë", "Núñez", "Łucja", "O'Neil", "Mary-Jo", "De la Rosa", "Белова"]
SEEDS = range(int(os.environ.get("GRADER_SEEDS", "12")))
JUNK = {".DS_Store": "", "__MACOSX/._a.py": "", "README.md": ""}


class Person(NamedTuple):
    given: str
    family: str
    site_id: int
    number: int
    """Drawn from the same few as `site_id`, so that one person's is often another's."""
    username: str
    is_listed: bool
    cell: str
    scores: tuple[int, ...]
    """Of each attempt, oldest first."""

    @property
    def name(self):
        return f"{self.given} {self.family}"

    @property
    def either_way(self):
        return frozenset((self.given, self.family))


def people(chance):
    count = chance.randint(3, 9)
    site_ids, numbers = (chance.sample(range(20400, 20412), count) for _ in "ab")
    return [
        Person(
            *chance.sample(NAMES[: chance.choice((3, len(NAMES)))], 2),
            site_ids[place],
            numbers[place],
            f"user_{'abcdefghi'[place]}x",
            place < 2 or chance.random() < 0.85,
            chance.choice(["", "", "", "", "", "3", "EX"]),
            tuple(chance.choices(range(0, 101, 20), k=chance.choice([1, 1, 1, 2, 0] if place else [1]))),
        )
        for place in range(count)
    ]


def canvas_name(person, attempt):
    name = "".join(filter(str.isalpha, (person.family + person.given).lower()))
    return f"{name}_{person.site_id}_{9000 + 100 * attempt + person.site_id % 100}_hanoi{'-1' * attempt}.py"


DOWNLOADS = {
    "canvas": canvas_name,
    "moodle": lambda p, _: f"{p.name}_{p.site_id}_assignsubmission_file/hanoi.py",
    "blackboard": lambda p, attempt: f"Hanoi_{p.username}_attempt_2027-01-0{attempt + 1}-10-00-00_hanoi.py",
    "brightspace": lambda p, attempt: f"{p.site_id}-77 - {p.name} - Jan {attempt + 9}, 2027 926 PM/hanoi.py",
    "sakai": lambda p, _: f"Hanoi/{p.family}, {p.given}({p.username})/Submission attachment(s)/hanoi.py",
    "by number": lambda p, _: f"lab_3_{p.number}_hanoi.py",
    "by name": lambda p, _: f"{p.given}_{p.family}_{p.number}/hanoi.py",
    "repositories": lambda p, _: f"cs1-hanoi-{p.username}/solution.py",
}
# The lines above the students, a student's row, and which cell of it tells the row.
OWN = (
    [["Spring"], ["First name", "Last name", "ID", "Username", "Hanoi"]],
    lambda p: [p.given, p.family, p.number, p.username, p.cell],
    3,
)
EXPORTS = {
    "canvas": (
        [["Student", "ID", "SIS User ID", "Section", "Hanoi (7)"], ["  Points Possible", "", "", "", "100.00"]],
        lambda p: [f"{p.family}, {p.given}", p.site_id, p.number, "A", p.cell],
        1,
    ),
    "moodle": (
        [["Identifier", "Full name", "Status", "Hanoi", "Maximum Grade", "Last modified (grade)"]],
        lambda p: [f"Participant {p.site_id}", p.name, "Submitted", p.cell, "100.000", "-"],
        0,
    ),
    "blackboard": (
        [["Last Name", "First Name", "Username", "Student ID", "Hanoi [Total Pts: 100 Score] |7"]],
        lambda p: [p.family, p.given, p.username, p.number, p.cell or "Needs Grading"],
        2,
    ),
    "brightspace": (
        [
            [
                "OrgDefinedId",
                "Last Name",
                "First Name",
                "Hanoi Points Grade <Numeric MaxPoints:100>",
                "End-of-Line Indicator",
            ]
        ],
        lambda p: [f"#{p.number}", p.family, p.given, p.cell, "#"],
        0,
    ),
    "sakai": (
        [["Lab", "SCORE_GRADE_TYPE"], [""], ["Display ID", "ID", "Last Name", "First Name", "Hanoi"]],
        lambda p: [p.username, p.username, p.family, p.given, p.cell],
        1,
    ),
}


def earning(score):
    return f"def solve(n, src, buf, dest):\n    pass  # Right up to n = {score // 20}\n"


@pytest.fixture(autouse=True)
def fake_grader(monkeypatch):
    """It takes a file's word for how far it is right."""

    def programs(files, *_):
        (largest,) = {int(text.split()[-1]) for text in files.values()}
        return [FakeProgram(lambda n: tower(n) if n <= largest else [], file=next(iter(files)))]

    backend = Backend(programs, lambda program, language: program)
    monkeypatch.setattr(marking, "grade", partial(marking.grade, backend=backend))
    monkeypatch.setattr("grader.course.run.prepare_for_long_work", lambda language: None)


def downloads(chance, everyone, name_of):
    """An old download and a new one, under names that say nothing."""
    old, new = dict(JUNK), dict(JUNK)
    form = chance.choice(["NFC", "NFD"])
    for person in everyone:
        for attempt, score in enumerate(person.scores):
            path = unicodedata.normalize(form, name_of(person, attempt))
            (new if attempt == len(person.scores) - 1 else old)[path] = earning(score)
    names = chance.sample(["submissions.zip", "submissions (1).zip"], 2)
    return {names[0]: zipped(new, day=9)} | ({names[1]: zipped(old)} if len(old) > len(JUNK) else {})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("site", "is_export"), [*((site, False) for site in DOWNLOADS), *((site, True) for site in EXPORTS)]
)
def test_no_cell_is_wrong_and_nobody_is_passed_over(grade, tmp_path, site, is_export, seed):
    chance = random.Random(f"{site} {is_export} {seed}")
    everyone = people(chance)
    goes_by_name = site == "brightspace" or (site in ("canvas", "moodle") and not is_export)
    if goes_by_name:
        # Nothing could tell a stranger from a namesake who sent nothing.
        names = Counter(person.name for person in everyone)
        everyone = [person._replace(is_listed=person.is_listed or names[person.name] > 1) for person in everyone]
    top, row_of, key = EXPORTS[site] if is_export else OWN
    text = io.StringIO()
    separator = chance.choice(",;\t")
    listed = [person for person in everyone if person.is_listed]
    csv.writer(text, delimiter=separator).writerows([*top, *map(row_of, chance.sample(listed, len(listed)))])
    source = write(tmp_path / "downloads", downloads(chance, everyone, DOWNLOADS[site]))
    run = grade(source, text.getvalue(), *["--points", "100"] * (site == "sakai"))
    assert run.status == 0

    rows = list(csv.reader(io.StringIO(run.sheet), delimiter=separator))
    column = next(place for row in rows for place, cell in enumerate(row) if cell.startswith("Hanoi"))
    results = run.table("grades.csv")
    senders = [person for person in everyone if person.scores]
    if len(senders) >= 3 and not any(person.scores[-1] for person in senders):
        assert {row["status"] for row in results} == {"needs-look"}  # The exercise may be the wrong one.
        return
    assert sorted(int(row["score"]) for row in results) == sorted(person.scores[-1] for person in senders)
    likenesses = Counter(person.either_way for person in everyone)
    numbers = {person.number: person for person in listed}
    filled = 0
    for person in listed:
        cells = [row[column] for row in rows if str(row_of(person)[key]) in row]
        is_filled = cells not in ([], [person.cell])
        filled += is_filled
        if is_filled:
            assert (cells, person.cell) == ([str(score) for score in person.scores[-1:]], ""), person
        in_doubt = goes_by_name and likenesses[person.either_way] > 1
        in_doubt |= site == "canvas" and not is_export and numbers.get(person.site_id, person) != person
        assert is_filled or in_doubt or person.cell or not person.scores, person
    assert sum(line.startswith("    ") and "->" not in line for line in run.needs.splitlines()) >= len(senders) - filled
    if filled == len(senders):
        assert not run.needs
