"""`grader new`"""

from argparse import Namespace

from grader.cli import PASSED
from grader.exercise.document import FILE_NAME, SCHEMA, TEMPLATE
from grader.files import read_tree, write_new
from grader.text import printable


def run(options: Namespace) -> int:
    write_new(options.folder, read_tree(TEMPLATE) | {"exercise.schema.json": SCHEMA.read_bytes()})
    print(
        printable(
            f"Wrote {options.folder / FILE_NAME}, a statement and examples. Check your edits with `grader verify`."
        )
    )
    return PASSED
