"""`grader verify`"""

from argparse import Namespace

from grader.authoring.verify import grade_examples, prove
from grader.cli import FAILED, PASSED
from grader.common.text import counted, printable, ranges
from grader.exercise.loading import build, open_document


def run(options: Namespace) -> int:
    document = open_document(options.exercise)
    exercise = build(document)
    proved = prove(document, exercise)
    print(
        f"{exercise.name}: the file is valid, with {counted(len(exercise.cases), 'case')} worth {exercise.max_score}."
    )
    if proved:
        claim = "within the budget" if exercise.has_budget else "and the optimum is true"
        print(f"By exhaustive search for n = {ranges(proved)}, the goal is reachable {claim}.")
    if unproved := {case.n for case in exercise.cases}.difference(proved):
        print(f"Too large to search: n = {ranges(unproved)}.")

    folder = options.examples or exercise.examples
    if not (options.examples or folder.is_dir()):
        if document.is_shipped:
            print("No examples were graded: they hold solutions, so they are only in the source. See --examples.")
        elif "examples" in exercise.settings:
            raise document.fault(("examples",), f"there is no folder {folder}; make it, or correct the path")
        else:
            print(printable(f"No examples were graded: there is no folder {folder}."))
        return PASSED
    examples = list(grade_examples(exercise, folder))
    wrong = [example for example in examples if not example.is_as_expected]
    for example in wrong:
        said = f" {example.report.headline.message}" if example.report.headline else ""
        print(printable(f"{example.path}: expected {example.expected}, but got {', '.join(example.outcome)}.{said}"))
    print(f"Examples: {len(examples) - len(wrong)} of {len(examples)} as expected.")
    return FAILED if wrong else PASSED
