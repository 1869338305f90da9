"""Grades a made-up class with the command line."""

import csv
import zipfile
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from helpers import write

from grader.course import pool


class Run(NamedTuple):
    status: int
    said: str
    out: Path

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    @property
    def scores(self):
        """By name; the status stands for a score that there is not."""
        rows = self.table("grades.csv")
        assert len({row["student"] for row in rows}) == len(rows)
        return {row["student"]: float(row["score"]) if row["score"] else row["status"] for row in rows}

    @property
    def needs(self):
        return self.said.partition("\n\n")[0].removeprefix("Nothing needs you.")

    @property
    def sheet(self):
        return (self.out / "gradebook.csv").read_bytes().decode()

    @property
    def feedback(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def grade(cli, tmp_path, monkeypatch):
    """Grades a folder of these files without worker processes, out of 100. A sheet's column is Hanoi."""
    monkeypatch.setattr(pool, "run_all", lambda work, jobs, *_: ((job, work(job)) for job in jobs))
    exercise = "schema_version: 1\nextends: hanoi\nsizes: 1-5\npoints: {solved: 14, optimal: 6}\n"
    write(tmp_path, {"exercise.yaml": exercise})
    numbers = count()

    def run(files, sheet=None, *options, column="Hanoi", adjust=None, out=None):
        folder = tmp_path / str(next(numbers))
        source = files if isinstance(files, Path) else write(folder / "download", files)
        options = [*options, "--exercise", tmp_path / "exercise.yaml", "--out", out or folder / "out"]
        if sheet is not None:
            path = sheet if isinstance(sheet, Path) else write(folder, {"sheet.csv": sheet}) / "sheet.csv"
            options += ["--gradebook", path, "--column", column]
        if adjust is not None:
            options += ["--adjust", write(folder, {"adjust.csv": adjust}) / "adjust.csv"]
        result = cli("grade", source, *options)
        assert "internal error" not in result.err, result.err
        return Run(result.status, result.err, out or folder / "out")

    return run
