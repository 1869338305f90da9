import os
import sys

if __name__ == "__main__":
    # `python -m` searches the current folder first, and a student's yaml.py there must not be imported on the host.
    if sys.path[0] == os.getcwd():  # noqa: PTH109 (importing pathlib could already find theirs)
        del sys.path[0]
    from grader.cli import run

    run()
