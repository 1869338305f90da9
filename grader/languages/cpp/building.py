"""From a submission to a module, or to one plain error about the student's own line."""

import posixpath
import re
from collections.abc import Mapping

from grader.common.errors import GraderError
from grader.common.text import printable
from grader.core.program import Ending, Place
from grader.core.words import Code, Stop
from grader.exercise.model import Exercise
from grader.languages.cpp import compiling, harness, sources, toolchain
from grader.languages.cpp.compiling import Rejected
from grader.languages.cpp.diagnostics import UNIT, Error, first_error
from grader.languages.cpp.failures import Broken, Misfit
from grader.languages.cpp.harness import Manner
from grader.languages.cpp.sources import path_of
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Module
from grader.submission.model import Refused

_PLAIN_OBJECT_BYTES = 25_000
_MOST_TRIES = 10


class _Failed(Exception):
    def __init__(self, error: Error) -> None:
        self.error = error


class Builder:
    def __init__(self, files: Mapping[str, str], exercise: Exercise, deadline: Deadline) -> None:
        self._task = task = exercise.task
        self._deadline = deadline
        self.uses_the_library_much = False
        self._provided = {each.name: each.text for each in task.provides}
        self._own = {name: text for name, text in files.items() if posixpath.basename(name) not in self._provided}
        self._texts = self._own | self._provided
        self.names = {path_of(name): name for name in self._texts}
        self._aliases = sources.aliases(self._texts)
        self._units = sources.units(self._own, self._provided, exercise)
        self.entry = self._units[0]
        self._manner = Manner(uses_std=not any(re.search(r"\bstd\b", text) for text in self._own.values()))

    def module(self) -> Module:
        """Raises Broken, Misfit or Refused. A stray file that does not compile matters only if the rest needs it."""
        objects = [self._adapted(self.entry)]
        strays: dict[str, Broken] = {}
        while True:
            manner = self._manner
            for name in self._units[1:]:
                try:
                    objects.append(self._adapted(name))
                except Broken as broken:
                    strays[name] = broken
            if manner.is_in_namespace == self._manner.is_in_namespace:
                break
            objects, strays = [self._adapted(self.entry)], {}  # All must be in the same one.
        self.uses_the_library_much = sum(map(len, objects)) > _PLAIN_OBJECT_BYTES
        self._units = [name for name in self._units if name not in strays]
        faults = [each for each in strays.values() if each.ending.stop is Stop.COURSE_FAULT]
        if faults:
            raise faults[0]
        try:
            return self._link(objects)
        except (Broken, Misfit) as unlinked:
            raise next(iter(strays.values()), unlinked) from None

    def variant(self, texts: dict[str, str], *, is_optimised: bool = False) -> Module | None:
        """With these in place of the student's own."""
        try:
            objects = [self._compile(name, self._texts | texts, is_optimised=is_optimised) for name in self._units]
            return self._link(objects)
        except (_Failed, Broken, Misfit, Refused):
            return None

    def syntax_trees(self) -> list[bytes]:
        """Of the student's code alone, as JSON. Raises Broken or Refused."""
        return [self._adapted(name, as_tree=True) for name in self._units]

    @property
    def compiled_texts(self) -> dict[str, str]:
        return {name: self._texts[name] for name in self._own}

    def _adapted(self, name: str, as_tree: bool = False) -> bytes:
        """Compiles it in the first manner in which it has no error."""
        manner = self._manner
        for _ in range(_MOST_TRIES):
            try:
                return self._compile(name, self._texts, as_tree=as_tree)
            except _Failed as failure:
                error = failure.error
            if error.file is None and (as_tree or name != self.entry):  # Only the end of the file is outside it.
                error = Error(error.message, name, self._texts[name].count("\n"))
            if not self._adapt(error):
                break
        if error.file is None:
            self._adapted(name, as_tree=True)  # A brace that is never closed shows only in the call after it.
            raise Misfit
        is_the_courses = error.file in self._provided and not self._compiles_alone(error.file)
        self._manner = manner
        if is_the_courses:
            raise Broken(Ending(Stop.COURSE_FAULT, f"{error.file}, line {error.line}", error.message))
        raise Broken(self._syntax_error(error))

    def _adapt(self, error: Error) -> bool:
        """Respells the line or changes the manner. False if there is nothing left to try."""
        manner, line = self._manner, self._line_of(error)
        if error.file and (respelt := error.respelt(line)) != line:
            self._texts[error.file] = self._texts[error.file].replace(line, respelt)
            return True
        if not manner.uses_std and error.is_an_unknown_name and error.file:
            self._manner = manner._replace(uses_std=True)
        elif not manner.is_in_namespace and error.is_a_clash:
            self._manner = manner._replace(is_in_namespace=True)
        elif not manner.compiles_main and re.search(r"\bmain\b", line):
            self._manner = manner._replace(compiles_main=True)
        elif error.file and not error.message.startswith("expected"):
            self._manner = manner._replace(standard=toolchain.STANDARDS[-1])
        return self._manner != manner

    def _line_of(self, error: Error) -> str:
        return "".join(self._texts.get(error.file or "", "").split("\n")[error.line - 1 : error.line])

    def _compiles_alone(self, name: str) -> bool:
        try:
            return bool(self._compile(name, self._texts, as_tree=True))
        except _Failed:
            return False

    def _syntax_error(self, error: Error) -> Ending:
        place = Place(error.file, max(error.line, 1)) if error.file and error.file in self._own else None
        return Ending(Stop.SYNTAX_ERROR, detail=error.plainly(self._line_of(error)), place=place)

    def _compile(self, name: str, texts: dict[str, str], *, as_tree: bool = False, is_optimised: bool = False) -> bytes:
        with_call = name == self.entry and not as_tree
        unit = harness.unit(
            path_of(name), [texts[name], *texts.values()], self._task, self._manner, with_call=with_call
        )
        files: dict[str, bytes] = {path_of(each): f"{text}\n".encode() for each, text in texts.items()}
        files |= self._aliases | {UNIT: unit.encode()}
        try:
            return compiling.compile_unit(
                files, self._manner.standard, self._deadline, as_tree=as_tree, is_optimised=is_optimised
            )
        except Rejected as rejected:
            raise _Failed(first_error(rejected.said, self.names, self._own)) from None

    def _link(self, objects: list[bytes]) -> Module:
        try:
            return compiling.link(objects, self._deadline)
        except Rejected as rejected:
            raise self._link_error(rejected.said) from None

    def _link_error(self, said: str) -> Exception:
        missing = re.search(r"undefined symbol: (?:vtable for |typeinfo for )?([^(\n]+)", said)
        name = missing[1].rpartition("::")[2] if missing else ""
        if name in ("__main", self._task.call and self._task.call.function):
            return Misfit()
        if not missing and "too large" in said:
            return Refused(Code.SOURCE_LIMIT, "The program's global variables need more memory than there is.")
        for file, text in self._own.items() if name else ():
            if mention := re.search(rf"\b{re.escape(name)}\b", text):
                line = text.count("\n", 0, mention.start()) + 1
                return Broken(self._syntax_error(Error(f"'{name}' is declared, but never defined", file, line)))
        return GraderError(f"the C++ library lacks something that the code needs ({printable(name or said[:200])})")
