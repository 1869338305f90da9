"""From a submission to a module, or to one plain error about the student's own line."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from grader.common.errors import GraderError
from grader.common.text import printable
from grader.core.program import Ending, Place
from grader.core.words import Code, Stop
from grader.exercise.languages import is_header
from grader.exercise.model import Task
from grader.languages.cpp import linking, mismatches, tokens
from grader.languages.cpp.choosing import Chooser
from grader.languages.cpp.compiling import Compilation, Compiler, Linked, Target
from grader.languages.cpp.failures import Broken, CallDoesNotFit
from grader.languages.cpp.objects import ObjectMaker
from grader.languages.cpp.sources import Sources, is_copy
from grader.languages.cpp.syntax import SyntaxTree
from grader.languages.cpp.unit import path_of
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Module
from grader.submission.model import Refused

_PLAIN_OBJECT_BYTES = 25_000


class Builder:
    def __init__(self, files: Mapping[str, str], task: Task, deadline: Deadline, *, all_as_cpp: bool = False) -> None:
        self.sources = Sources(files, task, all_as_cpp=all_as_cpp)
        self.objects: list[Compilation] = []
        """Those of the program, beginning with the one that is called. If it cannot be called, all that compile."""
        self.excused: list[Ending] = []
        self.disputed: list[str] = []
        """Functions that are declared with other types than they have. A call of one crashes, though only here."""
        self._task = task
        self._function = task.call.function if task.call else "main"
        self._compiler = Compiler(task, deadline)
        self._maker = ObjectMaker(self._compiler, self.sources, is_call=bool(task.call))
        self._strays: dict[str, Broken] = {}
        """Files that do not compile. They matter only if the rest needs them."""

    def module(self) -> Module:
        """Raises Broken, CallDoesNotFit or Refused."""
        try:
            self.objects = [Chooser(self._maker, self._task).entry()]
        except CallDoesNotFit:
            self.objects = self._others()
            raise
        if others := self._others():
            self.objects = self._needed([*self.objects, *others])
        for path, broken in self._strays.items():
            if any(self._stands_in_for(path, each) for each in self.objects):
                raise broken
        excused = [*(warning for each in self.objects for warning in each.unit.excused), *self.excused]
        self.excused = [warning for warning in dict.fromkeys(excused) if warning.place]
        linked = self._link(self.objects)
        if not linked.module:
            error = self._link_error(linked.said)
            # What is missing may be in a file that does not compile.
            raise error if isinstance(error, GraderError | Refused) else next(iter(self._strays.values()), error)
        self.disputed = mismatches.names(linked.said)
        return linked.module

    @property
    def uses_the_library_much(self) -> bool:
        return sum(len(each.content) for each in self.objects) > _PLAIN_OBJECT_BYTES

    def variant(self, texts: dict[str, str], target: Target = Target.OBJECT) -> Module | None:
        """With these, by name, in place of the student's own files."""
        changed = self._texts | {path_of(name): text.encode() for name, text in texts.items()}
        with suppress(Refused):
            objects = [self._compiler.compile(each.unit._replace(texts=changed), target) for each in self.objects]
            return None if any(each.errors for each in objects) else self._link(objects, target).module
        return None

    def syntax_tree(self) -> SyntaxTree:
        """Of the student's code as it was compiled. Raises Refused."""
        return self._tree_of(self.sources.own)

    def _tree_of(self, paths: list[str]) -> SyntaxTree:
        units = [each.unit._replace(texts=self._texts, has_call=False) for each in self.objects]
        dumps = [self._compiler.compile(unit, Target.TREE).content for unit in units]
        return self.sources.syntax_tree(dumps, {path: self._texts[path] for path in paths})

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        """With what help has changed in them."""
        texts = dict(self.sources.texts)
        for each in self.objects:
            texts |= {path: each.unit.texts[path] for path in texts if path == each.unit.path or path in each.included}
        return texts

    def _others(self) -> list[Compilation]:
        done = {path for each in self.objects for path in (each.unit.path, *each.included)}
        others = []
        for path in self.sources.compilable or self.sources.own:
            if path in done or (self.objects and is_header(path)):
                continue
            try:
                others.append(self._maker.any_of(path))
            except Broken as broken:
                if broken.ending.stop is Stop.COURSE_FAULT:
                    raise
                self._strays[path] = broken
        return others

    def _needed(self, objects: list[Compilation]) -> list[Compilation]:
        symbols = dict(zip(map(id, objects), self._compiler.symbols(objects), strict=True))
        needed = linking.needed(objects, list(symbols.values()), self.sources, is_script=not self._task.call)
        if twice := linking.defined_twice(needed, [symbols[id(each)] for each in needed]):
            name, *units = twice
            first, second = (self.sources.names[each.unit.path] for each in units)
            self.objects = needed
            place = self._where_declared(name) or Place(self.sources.names[needed[0].unit.path], 1)
            raise self._error_at(place, f"'{name}' is defined twice, when {first} and {second} are compiled")
        # A `main` in a file of its own is no part of the program, but the student should hear that it is broken.
        self.excused = [warning for each in objects for warning in each.unit.excused if warning.subject == "main"]
        return needed

    def _stands_in_for(self, stray: str, used: Compilation) -> bool:
        """Whether a file in the program is a copy of one that does not compile, and that has the same function."""
        if not is_copy(used.unit.path, stray):
            return False
        (symbols,) = self._compiler.symbols([used])
        names = set(map(linking.plain_name, symbols.sole_functions)) - {"main"}
        if used is self.objects[0]:
            names.add(self._function)
        return not names.isdisjoint(tokens.headings(self._compiler.tokens(self.sources.unit(stray), stray)))

    def _link(self, objects: list[Compilation], target: Target = Target.OBJECT) -> Linked:
        linked = self._compiler.link(objects)
        if not mismatches.names(linked.said):
            return linked
        units = mismatches.resolved(linked.said, objects, self._compiler.symbols(objects))
        again = [self._compiler.compile(unit, target) for unit in units]
        return linked if any(each.errors for each in again) else self._compiler.link(again)

    def _link_error(self, said: str) -> Exception:
        missing = re.search(r"undefined symbol: (.+)", said)
        if not missing and "too large" in said:
            return Refused(Code.SOURCE_LIMIT, "The program's global variables need more memory than there is.")
        name = linking.plain_name(missing[1]) if missing else ""
        if name == self._function or name.startswith("__main_"):
            return CallDoesNotFit()
        if name and (place := self._where_declared(name)):
            return self._error_at(place, f"'{name}' is declared, but never defined")
        for warning in (warning for each in self.objects for warning in each.warnings):
            if warning.flag == "implicit-function-declaration" and f"'{name}'" in warning.message:
                return Broken(self.sources.error_at(*warning.location[:2], f"there is no function named '{name}'"))
        return GraderError(f"the library lacks something that the code needs ({printable(name or said[:200])})")

    def _where_declared(self, name: str) -> Place | None:
        return self._tree_of(list(self.sources.texts)).declared.get(name)

    def _error_at(self, place: Place, message: str) -> Broken:
        return Broken(self.sources.error_at(path_of(place.file), place.line, message))
