"""`grader exercises`"""

from argparse import Namespace

from grader.cli import PASSED
from grader.exercise.document import shipped_names
from grader.exercise.loading import load_exercise
from grader.formats.statement import statement


def run(options: Namespace) -> int:
    if options.name:
        print(statement(load_exercise(options.name)), end="")
        return PASSED
    exercises = [load_exercise(name) for name in shipped_names()]
    name_width = max(len(exercise.name) for exercise in exercises)
    title_width = max(len(exercise.title) for exercise in exercises)
    for exercise in exercises:
        print(f"{exercise.name:{name_width}}  {exercise.title:{title_width}}  {exercise.task.call}")
    return PASSED
