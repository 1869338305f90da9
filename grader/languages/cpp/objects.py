"""From one file to its object, or to whose fault it is that there is none."""

from grader.common.text import printable
from grader.core.program import Ending
from grader.core.words import Stop
from grader.languages.cpp.compiling import Compilation, Compiler
from grader.languages.cpp.failures import Broken, CallDoesNotFit
from grader.languages.cpp.helping import Helper
from grader.languages.cpp.sources import Sources


class ObjectMaker:
    def __init__(self, compiler: Compiler, sources: Sources, *, is_call: bool) -> None:
        self.compiler = compiler
        self.sources = sources
        self._helper = Helper(compiler, sources, is_call=is_call)
        self._compiled: dict[tuple[str, bool], Compilation] = {}

    def with_call(self, path: str) -> Compilation:
        """Raises Broken or CallDoesNotFit."""
        compiled = self._compile(path, has_call=True)
        if compiled.errors and compiled.errors[0].is_about_the_call:
            self.any_of(path)  # A brace that is never closed shows only in the call after it.
            raise CallDoesNotFit
        return self._checked(compiled)

    def any_of(self, path: str) -> Compilation:
        """With the call or without, whichever is at hand. Raises Broken."""
        known = self._compiled.get((path, True))
        if known and not (known.errors and known.errors[0].is_about_the_call):
            return self._checked(known)
        return self._checked(self._compile(path, has_call=False))

    def _compile(self, path: str, *, has_call: bool) -> Compilation:
        if (path, has_call) not in self._compiled:
            self._compiled[path, has_call] = self._helper.compile(self.sources.unit(path, has_call=has_call))
        return self._compiled[path, has_call]

    def _checked(self, compiled: Compilation) -> Compilation:
        if not compiled.errors:
            return compiled
        error = compiled.errors[0]
        location = error.location_among(self.sources.texts)
        if location and location.path in self.sources.provided and self._fails_alone(location.path):
            subject = f"{self.sources.names[location.path]}, line {location.line}"
            raise Broken(Ending(Stop.COURSE_FAULT, subject, printable(error.message)))
        raise Broken(self.sources.syntax_error(compiled.unit, error))

    def _fails_alone(self, path: str) -> bool:
        errors = self._compile(path, has_call=False).errors
        return bool(errors) and not errors[0].location_among(self.sources.own)
