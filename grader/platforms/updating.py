"""Works out how to bring a starter up to date. Nothing is written here, so a mistake in the input changes nothing.

A file is replaced outright only if it is still as the grader wrote it. Of one that has been edited, both are kept.
"""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.common.errors import UsageError
from grader.common.text import ranges
from grader.exercise.loading import load_exercise
from grader.exercise.model import Exercise
from grader.formats.statement import statement
from grader.platforms import layout, record, starter
from grader.platforms.contents import EXERCISE_PATH, cut_to_sizes, from_template
from grader.platforms.packing import WHEELS, wheel
from grader.platforms.record import Origin, Record
from grader.platforms.starter import TOP, Folders, inside

# The first release kept no record. These are its workflow, its tracked_stack.py, and its README after the statement.
_FIRST_RELEASE = ("6b77acd632c5ff27", "f3e736755927df2f", "2c30f5214cd276b5")
_FIRST_RELEASE_HIDES = b"The hidden cases are not in this repository, so the score that you see here leaves them out."


@dataclass
class Update:
    writes: dict[str, bytes] = field(default_factory=dict)
    """In an order that is safe to stop at any point, and to run again."""
    removals: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class Options(NamedTuple):
    sizes: str | None
    call: str | None
    language: str | None


def plan(root: Path, given: list[Exercise], options: Options) -> Update:
    """The given exercises were loaded with the options. With none given, those are for the starter's only one."""
    return _Planner(root).plan(given, options)


def _renewed(origin: Origin, options: Options) -> Exercise:
    """A shipped exercise keeps each option that is not given anew."""
    before = (origin.sizes, origin.call, origin.language)
    sizes, call, language = (old if new is None else new for old, new in zip(before, options, strict=True))
    return load_exercise(origin.name, sizes=sizes, call=call, language=language)


def _terms(exercise: Exercise) -> dict[str, str]:
    """What the options can set."""
    return {
        "sizes": ranges(case.n for case in exercise.cases if not case.hidden),
        "call": str(exercise.settings.get("call", "(none)")),
        "language": exercise.task.language.title,
    }


def _copies(folders: Iterable[str]) -> tuple[str, ...]:
    """How the paths of their exercises' own files begin."""
    return tuple(f"{inside(folder, 'exercise')}/" for folder in folders)


class _Planner:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._update = Update()
        self._submissions = dict(self._listed())
        self._record = record.read(root)
        self._present: Folders = {}
        self._origins: dict[str, Origin] = {}
        for folder in self._submissions:
            origin = self._record.origins.get(folder)
            try:
                self._present[folder] = self._own_copy(folder)
            except UsageError:
                if not origin:
                    raise
            self._origins[folder] = origin or record.guess_origin(
                self._present[folder], hides_cases=self._hides(folder)
            )
        # Where there is no record, a file that says just what the grader would say is nobody's work either.
        # That proves nothing of an exercise's own copy, from which the grader's words would come.
        expected = starter.own_files(self._present) | starter.stubs(self._present)
        copies = _copies(folder for folder, origin in self._origins.items() if not origin.is_shipped)
        self._known = starter.checksums({name: expected[name] for name in expected if not name.startswith(copies)})
        for folder, origin in self._origins.items():
            # It was found to say the same as a shipped one, though an earlier release may have spelt that otherwise.
            if origin.is_shipped and folder not in self._record.origins:
                name = inside(folder, EXERCISE_PATH)
                if b"#" not in (content := self._read(name) or b""):  # A comment is somebody's own.
                    self._known[name] = record.checksum(content)
        self._known |= self._record.checksums

    def _listed(self) -> Iterator[tuple[str, str]]:
        top = self._root.resolve()
        if not (assignments := layout.assignments(top)):
            raise UsageError(
                f"{self._root} is not the top of a starter: it has no {layout.SETTINGS} that names an exercise. "
                "To write a new one, use --out"
            )
        for each in assignments:
            home = each.exercise.parent.parent
            is_in_place = home == top or (home.parent == top and starter.is_folder_name(home.name))
            if not is_in_place or each.exercise != home / EXERCISE_PATH:
                raise UsageError(
                    f"{self._root / layout.SETTINGS} names {each.exercise}, which is not where a starter has one; "
                    f"write {EXERCISE_PATH} or FOLDER/{EXERCISE_PATH} there"
                )
            yield home.relative_to(top).as_posix(), Path(os.path.relpath(each.submission, top)).as_posix()

    def _own_copy(self, folder: str, sizes: str | None = None, call: str | None = None) -> Exercise:
        path = self._root / folder / EXERCISE_PATH
        exercise = load_exercise(path, sizes=sizes, call=call)
        # Else a student's copy could have the instructor's own files quoted into their repository.
        for source in filter(None, (*exercise.files, exercise.statement)):
            if not (self._is_within(source) or record.is_shipped(source)):
                raise UsageError(f"{path} uses {source}, which is outside the starter; restore it")
        if exercise.statement and not exercise.statement.is_file():
            raise UsageError(f"{exercise.statement} is missing; restore it")
        return exercise

    def _is_within(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._root.resolve())

    def plan(self, given: list[Exercise], options: Options) -> Update:
        folders, kept = self._choose(given, options)
        wheel_path, wheel_content = wheel()
        self._write(wheel_path, wheel_content)
        copies, kept_copies = _copies(folders.keys() - kept), _copies(kept)
        written = {name: each for name, each in starter.own_files(folders).items() if not name.startswith(kept_copies)}
        stubs = starter.stubs(folders)
        for name, content in written.items():
            if name == starter.WORKFLOW or name.startswith(copies):
                self._replace(name, content)
            else:
                self._offer(name, content)
        for folder, exercise in folders.items():
            name = inside(folder, exercise.task.file)
            self._stub(folder, name, stubs[name])
        self._edit_settings(folders, wheel_path)
        checksums = {name: each for name, each in self._known.items() if name.startswith(kept_copies)}
        self._write(record.PATH, Record(self._origins, checksums | starter.checksums(written | stubs)).encoded())

        wheels = (path.relative_to(self._root).as_posix() for path in sorted(self._root.glob(WHEELS)))
        self._update.removals += [name for name in wheels if name != wheel_path and self._read(name) is not None]
        for name in self._known:
            is_stale = name.startswith(copies) and name not in written and ".." not in PurePosixPath(name).parts
            if is_stale and self._is_unedited(name):
                self._update.removals.append(name)
        return self._update

    def _choose(self, given: list[Exercise], options: Options) -> tuple[Folders, set[str]]:
        """The exercise for each folder, and the folders whose own copy stays as it is."""
        sizes, call, _ = options
        has_options = not given and (sizes, call) != (None, None)
        if has_options and len(self._origins) > 1:
            raise UsageError("the starter has several exercises; say with --exercise which --sizes or --call is for")
        chosen: Folders = {}
        for exercise in given:
            same = (folder for folder, origin in self._origins.items() if origin.name == exercise.name)
            folder = next(same, None)
            if folder is None or folder in chosen:
                folder = starter.new_folder(exercise, [*self._origins, *(each.name for each in chosen.values())])
                self._update.remarks.append(f"Added {exercise.name}, in a folder of that name.")
            elif self._origins[folder].is_shipped and record.is_shipped(exercise.files[0]):
                exercise = _renewed(self._origins[folder], options)
            elif folder in self._present:
                self._remark_on_changes(self._present[folder], exercise)
            chosen[folder], self._origins[folder] = exercise, record.origin_of(exercise)
        kept = set()
        for folder, origin in self._origins.items():
            if folder in chosen:
                continue
            if origin.is_shipped:
                chosen[folder] = _renewed(origin, options if has_options else Options(None, None, None))
                self._origins[folder] = record.origin_of(chosen[folder])
            elif has_options:
                chosen[folder] = self._own_copy(folder, sizes, call)
                if sizes is not None:
                    chosen[folder], remarks = cut_to_sizes(chosen[folder])
                    self._update.remarks += remarks
            else:
                chosen[folder] = self._own_copy(folder)
                kept.add(folder)
                self._update.remarks.append(self._on_keeping(folder, chosen[folder]))
        return {folder: chosen[folder] for folder in self._origins}, kept

    def _remark_on_changes(self, before: Exercise, after: Exercise) -> None:
        """A copy does not say which of its terms came from options, so they cannot be carried over."""
        for (term, old), new in zip(_terms(before).items(), _terms(after).values(), strict=True):
            if old != new:
                self._update.remarks.append(f"{after.name} had the {term} {old}, and now has {new}.")

    def _hides(self, folder: str) -> bool:
        """In a starter of the first release, only the README tells of hidden cases."""
        return _FIRST_RELEASE_HIDES in (self._read(inside(folder, "README.md")) or b"")

    def _on_keeping(self, folder: str, exercise: Exercise) -> str:
        remark = f"Kept the starter's copy of {exercise.name}. To renew it, name its source with --exercise."
        if not exercise.withheld and self._hides(folder):
            remark += " Until then, checks cannot say that it has hidden cases."
        return remark

    def _read(self, name: str) -> bytes | None:
        path = self._root / name
        if path.is_symlink() or not self._is_within(path):
            raise UsageError(f"{path} is a link, or behind one, so nothing was changed; put the file itself there")
        in_the_way = [self._root / each for each in PurePosixPath(name).parents if not (self._root / each).is_dir()]
        for each in [*in_the_way, *[path] * (not path.is_file())]:
            if os.path.lexists(each):
                raise UsageError(f"{each} is in the way of {name}, so nothing was changed; rename it")
        return path.read_bytes() if path.is_file() else None

    def _is_unedited(self, name: str) -> bool:
        if (content := self._read(name)) is None:
            return False
        if record.checksum(content) in (self._known.get(name), *_FIRST_RELEASE):
            return True
        if name == "README.md" and TOP in self._present:
            rest = content.replace(b"\r\n", b"\n").removeprefix(statement(self._present[TOP]).encode())
            return record.checksum(rest) in _FIRST_RELEASE
        return False

    def _differs(self, name: str, content: bytes) -> bool:
        present = self._read(name)
        return present is None or record.checksum(present) != record.checksum(content)

    def _write(self, name: str, content: bytes) -> None:
        if self._differs(name, content):
            self._update.writes[name] = content

    def _beside(self, name: str, ending: str, content: bytes) -> str:
        """Write it under a name that is free, or that has the same already."""
        names = (f"{name}.{ending}{number if number > 1 else ''}" for number in count(1))
        free = next(each for each in names if self._read(each) in (None, content))
        self._write(free, content)
        return free

    def _replace(self, name: str, content: bytes) -> None:
        """For what the grading depends on."""
        present = self._read(name)
        if present is not None and self._differs(name, content) and not self._is_unedited(name):
            self._update.remarks.append(
                f"{name} may have been edited. That version is now {self._beside(name, 'old', present)}."
            )
        self._write(name, content)

    def _offer(self, name: str, content: bytes) -> None:
        """For what lies among the student's files."""
        if self._read(name) is None or self._is_unedited(name):
            self._write(name, content)
        elif self._differs(name, content) and self._record.checksums.get(name) != record.checksum(content):
            self._update.remarks.append(
                f"Kept {name}, which may have been edited. The new one is {self._beside(name, 'new', content)}."
            )

    def _stub(self, folder: str, name: str, content: bytes) -> None:
        if os.path.lexists(path := self._root / name):
            if path.is_file() and not path.is_symlink() and self._is_unedited(name):
                self._write(name, content)
        # A student may have renamed the file, and a new stub would then be graded in place of their work.
        elif name not in self._known:
            self._write(name, content)
            if folder in self._submissions:
                self._update.remarks.append(f"The file that is graded is now {name}. Earlier work is where it was.")

    def _edit_settings(self, folders: Folders, wheel_path: str) -> None:
        """Only the grader's own lines change in these, since people add theirs."""
        wanted = from_template("starter/requirements.txt", wheel=wheel_path).decode()
        lines = (self._text(starter.REQUIREMENTS) or wanted).splitlines()
        others = [line for line in lines if not re.search(r"^[^#]*\bstack_grader-\S*\.whl", line)]
        place = next((place for place, line in enumerate(lines) if line not in others), 0)
        others.insert(place, wanted.splitlines()[0])
        self._write_text(starter.REQUIREMENTS, others)

        lines = self._text(starter.IGNORED).splitlines()
        wanted = from_template("starter/gitignore").decode()
        self._write_text(starter.IGNORED, lines + [line for line in wanted.splitlines() if line not in lines])

        if folders.keys() != self._submissions.keys():
            paths = starter.settings({folder: self._submissions.get(folder) for folder in folders})
            setting = r"(?m)^grader_{}\s*[=:].*\n(?:(?:[ \t]*\n|[#;].*\n)*[ \t]+\S.*\n)*"
            text = re.sub(setting.format("submission"), "", self._text(layout.SETTINGS) + "\n")
            text = re.sub(setting.format("exercise"), lambda _: paths, text)
            self._write_text(layout.SETTINGS, text.rstrip("\n").splitlines())

    def _text(self, name: str) -> str:
        content = self._read(name) or b""
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell's `>` writes it.
            return content.decode("utf-16", "replace").replace("\r\n", "\n")
        return content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")

    def _write_text(self, name: str, lines: list[str]) -> None:
        self._write(name, "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
