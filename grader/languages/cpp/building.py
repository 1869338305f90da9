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
from grader.languages.cpp import linking, mismatches
from grader.languages.cpp.compiling import Compiled, Compiler, Linked, Target
from grader.languages.cpp.failures import Broken, CannotCall
from grader.languages.cpp.helping import Helper
from grader.languages.cpp.sources import Sources, is_copy
from grader.languages.cpp.syntax import Definition, SyntaxTree
from grader.languages.cpp.unit import Unit, path_of
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Module
from grader.submission.model import Refused

_PLAIN_OBJECT_BYTES = 25_000


class Builder:
    def __init__(self, files: Mapping[str, str], task: Task, deadline: Deadline) -> None:
        self.sources = Sources(files, task)
        self.objects: list[Compiled] = []
        """Those of the program, beginning with the one that is called. If it cannot be called, all that compile."""
        self.excused: list[Ending] = []
        self.disputed: list[str] = []
        """Functions that are declared with other types than they have. A call of one crashes, though only here."""
        self._task = task
        self._function = task.call.function if task.call else "main"
        self._compiler = Compiler(task, deadline)
        self._helper = Helper(self._compiler, self.sources, is_call=bool(task.call))
        self._strays: dict[str, Broken] = {}
        """Files that do not compile. They matter only if the rest needs them."""

    def module(self) -> Module:
        """Raises Broken, CannotCall or Refused."""
        try:
            self.objects = [self._entry()]
        except CannotCall:
            self.objects = self._others()
            raise
        if others := self._others():
            self.objects = self._needed([*self.objects, *others])
        excused = [*(warning for each in self.objects for warning in each.unit.excused), *self.excused]
        self.excused = [warning for warning in dict.fromkeys(excused) if warning.place]
        linked = self._link(self.objects)
        if not linked.module:
            raise next(iter(self._strays.values()), None) or self._link_error(linked.said)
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
        units = [each.unit._replace(texts=self._texts, has_call=False) for each in self.objects]
        return self._tree_of([self._compiler.compile(unit, Target.TREE) for unit in units], self.sources.own)

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        """With what help has changed in them."""
        texts = dict(self.sources.texts)
        for each in self.objects:
            texts |= {path: each.unit.texts[path] for path in texts if path == each.unit.path or path in each.included}
        return texts

    def _tree_of(self, dumps: list[Compiled], paths: list[str]) -> SyntaxTree:
        names = {path: self.sources.names[path] for path in paths}
        texts = dumps[0].unit.texts if dumps else {}
        sources = {names[path]: texts.get(path, b"") for path in paths}
        return SyntaxTree([each.content for each in dumps], sources, names)

    # The file that is called

    def _entry(self) -> Compiled:
        sources = self.sources
        if len(sources.texts) == 1:
            return self._built(sources.unit(*sources.texts, has_call=True))
        if len(sources.compilable) == 1:
            with suppress(Broken, CannotCall):  # The answer may yet be in a header that works by itself.
                if not (compiled := self._built(sources.unit(*sources.compilable, has_call=True))).unit.excused:
                    return compiled
        failures: list[Broken | CannotCall] = []
        built = []
        for path in self._files_that_lead_to_the_answer():
            try:
                built.append(self._built(sources.unit(path, has_call=True)))
            except (Broken, CannotCall) as failure:
                failures.append(failure)
            if built and not built[-1].unit.excused:
                return built[-1]
        if not built:
            raise failures[0]
        return built[0]

    def _files_that_lead_to_the_answer(self) -> list[str]:
        """The one that defines the function, and those that include that one. The best to compile is first."""
        sources = self.sources
        own_sources = [path for path in sources.own if not is_header(path)]
        own_headers = [path for path in sources.own if is_header(path)]
        for paths in (own_sources, own_headers, sources.provided):
            dumps = {path: self._compiler.compile(sources.unit(path), Target.TREE) for path in self._naming_it(paths)}
            if defining := self._defining(list(dumps.values())):
                break
        else:
            paths = own_sources or own_headers or sources.provided
            return sorted(paths, key=lambda path: not sources.is_named_by_exercise(path))
        answer = sources.the_one(defining, self._function, lambda a, b: a in dumps and b in dumps[a].included)
        including = [path for path, dump in dumps.items() if answer in dump.included]
        return [*including, answer] if is_header(answer) else [answer, *including]

    def _naming_it(self, paths: list[str]) -> list[str]:
        """This only saves time: a file cannot define the function unless it, or a header, has the name."""
        naming = [path for path, text in self.sources.texts.items() if self._function.encode() in text]
        return paths if any(map(is_header, naming)) else [path for path in paths if path in naming]

    def _defining(self, dumps: list[Compiled]) -> list[str]:
        """The paths of the files that have the function. Of several of that name, only those count that fit best."""
        call = self._task.call
        is_member = bool(call and call.function not in call.names)

        def misfit(function: Definition) -> tuple[bool, bool]:
            is_inside = bool(function.owner) or function.is_in_namespace
            return is_inside != is_member, bool(call and len(function.parameters) != len(call.tree[2]))

        trees = (self._tree_of([dump], list(self.sources.texts)) for dump in dumps)
        functions = [function for tree in trees for function in tree.named(self._function)]
        best = min(map(misfit, functions), default=None)
        return list(dict.fromkeys(path_of(each.place.file) for each in functions if misfit(each) == best))

    # The other files

    def _others(self) -> list[Compiled]:
        done = {path for each in self.objects for path in (each.unit.path, *each.included)}
        others = []
        for path in self.sources.compilable or self.sources.own:
            if path in done or (self.objects and is_header(path)):
                continue
            try:
                others.append(self._built(self.sources.unit(path)))
            except Broken as broken:
                if broken.ending.stop is Stop.COURSE_FAULT:
                    raise
                self._strays[path] = broken
        return others

    def _needed(self, objects: list[Compiled]) -> list[Compiled]:
        symbols = dict(zip(map(id, objects), self._compiler.symbols(objects), strict=True))
        needed = linking.needed(objects, list(symbols.values()), self.sources, is_script=not self._task.call)
        for path, broken in self._strays.items():
            if any(is_copy(each.unit.path, path) for each in needed[1:]):
                raise broken
        if twice := linking.defined_twice(needed, [symbols[id(each)] for each in needed]):
            name, *units = twice
            first, second = (self.sources.names[each.unit.path] for each in units)
            self.objects = needed
            raise self._error_about(name, f"'{name}' is defined twice, when {first} and {second} are compiled")
        # A `main` in a file of its own is no part of the program, but the student should hear that it is broken.
        self.excused = [warning for each in objects for warning in each.unit.excused if warning.subject == "main"]
        return needed

    # One file

    def _built(self, unit: Unit) -> Compiled:
        compiled = self._helper.compile(unit)
        if not compiled.errors:
            return compiled
        error = compiled.errors[0]
        if unit.has_call and error.is_about_the_call:
            self._built(unit._replace(has_call=False))  # A brace that is never closed shows only in the call after it.
            raise CannotCall
        location = error.location_among(self.sources.texts)
        if location and location.path in self.sources.provided and self._fails_alone(location.path):
            subject = f"{self.sources.names[location.path]}, line {location.line}"
            raise Broken(Ending(Stop.COURSE_FAULT, subject, printable(error.message)))
        raise Broken(self.sources.syntax_error(compiled.unit, error))

    def _fails_alone(self, path: str) -> bool:
        errors = self._helper.compile(self.sources.unit(path)).errors
        return bool(errors) and not errors[0].location_among(self.sources.own)

    # Linking

    def _link(self, objects: list[Compiled], target: Target = Target.OBJECT) -> Linked:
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
            return CannotCall()
        if name and self._where_declared(name):
            return self._error_about(name, f"'{name}' is declared, but never defined")
        for warning in (warning for each in self.objects for warning in each.warnings):
            if warning.flag == "implicit-function-declaration" and f"'{name}'" in warning.message:
                return Broken(self.sources.error_at(*warning.location[:2], f"there is no function named '{name}'"))
        return GraderError(f"the library lacks something that the code needs ({printable(name or said[:200])})")

    def _where_declared(self, name: str) -> Place | None:
        units = [each.unit._replace(texts=self._texts, has_call=False) for each in self.objects]
        dumps = [self._compiler.compile(unit, Target.TREE) for unit in units]
        return self._tree_of(dumps, list(self.sources.texts)).declared.get(name)

    def _error_about(self, name: str, message: str) -> Broken:
        file, line = self._where_declared(name) or (self.sources.names[self.objects[0].unit.path], 1)
        return Broken(self.sources.error_at(path_of(file), line, message))
