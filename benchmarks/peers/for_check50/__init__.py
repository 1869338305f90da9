"""All sizes in one check, which is check50's quickest way: each further check would be a further process."""

import os

import check50
import check50.py
from referee import solves


@check50.check()
def hanoi():
    """solves the tower in the fewest moves"""
    solution = check50.py.import_("solution.py")
    for n in map(int, os.environ["SIZES"].split()):
        if not solves(solution.solve, n):
            raise check50.Failure(f"wrong for {n} disks")
