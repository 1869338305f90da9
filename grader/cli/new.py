"""`grader new`"""

from argparse import Namespace

from grader.cli import PASSED
from grader.common.files import read_tree, write_new
from grader.common.text import printable
from grader.exercise.document import FILE_NAME, TEMPLATE
from grader.exercise.schema import SCHEMA


def run(options: Namespace) -> int:
    write_new(options.folder, read_tree(TEMPLATE) | {"exercise.schema.json": SCHEMA.read_bytes()})
    print(
        printable(
            f"Wrote {options.folder / FILE_NAME}, a statement and examples. Check your edits with `grader verify`."
        )
    )
    return PASSED
