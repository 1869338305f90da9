"""Which of a submission's files is called. The compiler says which of them define the function."""

import re
from contextlib import suppress

from grader.exercise.languages import is_header
from grader.exercise.model import Task
from grader.languages.cpp import linking
from grader.languages.cpp.compiling import Compilation, Target
from grader.languages.cpp.failures import Broken, CallDoesNotFit
from grader.languages.cpp.objects import ObjectMaker
from grader.languages.cpp.sources import is_backup
from grader.languages.cpp.syntax import Definition
from grader.languages.cpp.unit import path_of


class Chooser:
    def __init__(self, maker: ObjectMaker, task: Task) -> None:
        self._maker = maker
        self._sources = maker.sources
        self._call = task.call
        self._function = task.call.function if task.call else "main"
        own = [path for path in maker.sources.own if not any(is_backup(path, other) for other in maker.sources.own)]
        self._own_sources = [path for path in own if not is_header(path)]
        self._own_headers = [path for path in own if is_header(path)]

    def entry(self) -> Compilation:
        """With the call. Raises Broken or CallDoesNotFit."""
        if len(self._sources.texts) == 1:
            return self._maker.with_call(*self._sources.texts)
        if compiled := self._provided_main():
            return compiled
        with suppress(Broken, CallDoesNotFit):
            if compiled := self._only_definition():
                return compiled
        failures: list[Broken | CallDoesNotFit] = []
        built = []
        for path in self._files_that_lead_to_the_answer():
            try:
                built.append(self._maker.with_call(path))
            except (Broken, CallDoesNotFit) as failure:
                failures.append(failure)
            if built and not built[-1].unit.excused:
                return built[-1]
        if not built:
            raise failures[0]
        return built[0]

    def _provided_main(self) -> Compilation | None:
        """If the course provides the program, a `main` of the student's is only their demo."""
        sources = [] if self._call else [path for path in self._sources.provided if not is_header(path)]
        for path in self._naming_it(sources):
            with suppress(CallDoesNotFit):
                return self._maker.with_call(path)
        return None

    def _only_definition(self) -> Compilation | None:
        """The usual project, in which all compiles and one object has the function. That halves the time of a check."""
        objects = [self._maker.with_call(path) for path in self._naming_it(self._own_sources)]
        if len(objects) > 1:
            pairs = zip(objects, self._maker.compiler.symbols(objects), strict=True)
            objects = [each for each, symbols in pairs if linking.has_function(symbols, self._function)]
        return objects[0] if len(objects) == 1 and not objects[0].unit.excused else None

    def _files_that_lead_to_the_answer(self) -> list[str]:
        """The one that defines the function, and those that include that one. The best to compile is first."""
        sources, compiler = self._sources, self._maker.compiler
        for paths in (self._own_sources, self._own_headers, sources.provided):
            dumps = {path: compiler.compile(sources.unit(path), Target.TREE) for path in self._naming_it(paths)}
            if defining := self._defining(list(dumps.values())):
                break
        else:
            paths = self._own_sources or self._own_headers or sources.provided
            return sorted(paths, key=lambda path: not sources.is_named_by_exercise(path))
        answer = sources.the_one(defining, self._function, lambda a, b: a in dumps and b in dumps[a].included)
        including = [path for path, dump in dumps.items() if answer in dump.included]
        return [*including, answer] if is_header(answer) else [answer, *including]

    def _naming_it(self, paths: list[str]) -> list[str]:
        """This only saves time: a file cannot define the function unless it, or a header, has the name."""
        name = re.compile(re.escape(self._function.encode()) + rb"(?!\w)")
        naming = [path for path, text in self._sources.texts.items() if name.search(text)]
        return paths if any(map(is_header, naming)) else [path for path in paths if path in naming]

    def _defining(self, dumps: list[Compilation]) -> list[str]:
        """The paths of the files that have the function. Of several of that name, only those count that fit best."""
        trees = (self._sources.syntax_tree([dump.content], self._sources.texts) for dump in dumps)
        functions = [function for tree in trees for function in tree.named(self._function)]
        best = min(map(self._misfit, functions), default=None)
        return list(dict.fromkeys(path_of(each.place.file) for each in functions if self._misfit(each) == best))

    def _misfit(self, function: Definition) -> tuple[bool, ...]:
        call = self._call
        is_member = bool(function.owner) or function.is_in_namespace
        wants_member = bool(call and call.function not in call.names)
        has_other_parameters = bool(call and len(function.parameters) != len(call.tree[2]))
        return is_member != wants_member, has_other_parameters
