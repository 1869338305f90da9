"""`grader starter`"""

import sys
from argparse import Namespace
from pathlib import Path

from grader.cli import PASSED
from grader.common.errors import UsageError
from grader.common.files import write_atomically, write_new
from grader.common.text import listed, printable
from grader.exercise.loading import load_exercise
from grader.platforms import starter, updating
from grader.platforms.contents import cut_to_sizes


def run(options: Namespace) -> int:
    names = options.exercise or ([] if options.update else ["hanoi"])
    exercises = [
        load_exercise(name, sizes=options.sizes, call=options.call, language=options.language) for name in names
    ]
    if options.language and not names:
        raise UsageError("say with --exercise which exercise --language is for")
    remarks = []
    if options.sizes is not None:
        for place, exercise in enumerate(exercises):
            exercises[place], said = cut_to_sizes(exercise)
            remarks += said
    if options.update:
        chosen = updating.Options(options.sizes, options.call, options.language)
        lines = _carry_out(options.update, updating.plan(options.update, exercises, chosen))
    else:
        write_new(options.out, starter.files(*exercises))
        lines = [f"Wrote {options.out}. Commit all of it as the students' template repository."]
    for line in (*remarks, *lines):
        print(printable(line), file=sys.stderr)
    return PASSED


def _carry_out(root: Path, update: updating.Update) -> list[str]:
    for name, content in update.writes.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(root / name, content)
    for name in update.removals:
        (root / name).unlink()
    if not (update.writes or update.removals):
        return [*update.remarks, "The starter is up to date."]
    lines = [
        f"{verb} {listed(names, 30)}."
        for verb, names in (("Wrote", list(update.writes)), ("Removed", update.removals))
        if names
    ]
    advice = "Commit all of it. Whoever pulls it must run `pip install -r requirements.txt` again."
    return [*lines, *update.remarks, advice]
