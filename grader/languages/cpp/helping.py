"""Help for a file that does not compile as it was written. Each kind answers one sort of error, from the compiler.

Where compilers differ, help costs nothing and is not mentioned. What no compiler accepts is excused only for a call,
and with a warning.
"""

import re
from collections.abc import Iterator

from grader.core.program import Ending
from grader.core.words import Stop
from grader.languages.cpp import clashes, respelling, toolchain
from grader.languages.cpp import tokens as lexer
from grader.languages.cpp.compiling import Compilation, Compiler
from grader.languages.cpp.diagnostics import Diagnostic
from grader.languages.cpp.sources import Sources, file_name
from grader.languages.cpp.unit import Help, Patch, Unit

_MOST_ROUNDS = 30
# Other compilers have these. A program seldom uses anything from them that is not already there.
_OTHERS_HEADERS = re.compile(
    r"(?:stdafx|pch|sdkddkver|targetver|direct|dos|execinfo|io|process|pwd)\.h"
    r"|bits/(?:(?:stdc|extc|stdtr1c)\+\+|stl_\w+)\.h|(?:ext|tr1)/.+"
)
_UNKNOWN_NAME = re.compile("undeclared|no template named|unknown type name|incomplete type")
_IN_STD = re.compile(r"'(\w+)'; did you mean 'std::\1'")
# These would slow every compilation down, so they are supplied only for their names.
_SLOW_HEADERS = {
    "filesystem": "filesystem",
    "future": "async|future|promise|packaged_task",
    "condition_variable": "condition_variable",
}
# Each is what an error mentions, a name of the library's, and what that name means to GCC.
_SYNONYMS = (
    ("steady_clock.*system_clock", "high_resolution_clock", "system_clock"),
    ("variable length array|constant", "pow", "__constant_pow"),
)


class Helper:
    def __init__(self, compiler: Compiler, sources: Sources, *, is_call: bool) -> None:
        self._compiler = compiler
        self._sources = sources
        self._is_call = is_call

    def compile(self, unit: Unit) -> Compilation:
        """As it was written; or else with help, as far as that goes."""
        compiled = self._with_errors_answered(unit)
        if compiled.errors:
            return compiled
        # In C that is only a warning, but the function may be `assert`, or another that needs its header.
        calls_undeclared = any(each.message.startswith("call to undeclared function") for each in compiled.warnings)
        if calls_undeclared and not compiled.unit.has_library:
            supplied = self._with_errors_answered(compiled.unit._replace(has_library=True))
            compiled = compiled if supplied.errors else supplied
        if patches := list(respelling.for_warnings(compiled.unit, compiled.warnings)):
            respelt = self._compiler.compile(compiled.unit.patched(patches))
            compiled = compiled if respelt.errors else respelt
        return compiled

    def _with_errors_answered(self, unit: Unit) -> Compilation:
        compiled = self._compiler.compile(unit)
        for _ in range(_MOST_ROUNDS):
            if not (compiled.errors and (further := self._further(compiled))):
                break
            compiled = further
        return compiled

    def _further(self, failed: Compilation) -> Compilation | None:
        for unit, is_certain in self._kinds_of_help(failed):
            compiled = self._compiler.compile(unit)
            if is_certain or _is_further(compiled, failed):
                return compiled
        return None

    def _kinds_of_help(self, failed: Compilation) -> Iterator[Help]:
        unit, error = failed.unit, failed.errors[0]
        if error.is_about_the_call:
            if unit.is_c and self._is_call and not unit.passes_texts:
                yield Help(unit._replace(passes_texts=True), is_certain=True)
            return
        yield from self._missing_file(unit, error)
        yield from self._respelt(unit, failed.errors)
        yield from _odd_main(unit, error)
        yield from self._clash(failed)
        yield from _synonym(unit, error)
        yield from self._missing_using(unit, error)
        yield from _missing_include(unit, error)
        if not (unit.is_c or unit.standard == toolchain.STANDARDS[-1] or error.message.startswith("expected ';'")):
            yield Help(unit._replace(standard=toolchain.STANDARDS[-1]), is_certain=False)
        if self._is_call:
            yield from self._without_main(unit, error)

    def _missing_file(self, unit: Unit, error: Diagnostic) -> Iterator[Help]:
        """It is found by its name alone, in any letter case, as on Windows or with a project's search path."""
        missing = re.match(r"'(.+?)' file not found", error.message)
        if not missing or missing[1] in dict(unit.aliases):
            return
        name = file_name(missing[1])
        alike = [path for path in unit.texts if file_name(path) == name]
        plain = missing[1].lower().replace("\\", "/")
        if alike:
            in_that_folder = [path for path in alike if path.lower().endswith(f"/{plain.lstrip('./')}")]
            path = self._sources.the_one(in_that_folder or alike, name)
            yield Help(unit._replace(aliases=(*unit.aliases, (missing[1], path))), is_certain=True)
        elif _OTHERS_HEADERS.fullmatch(plain):
            yield Help(unit._replace(aliases=(*unit.aliases, (missing[1], ""))), is_certain=True)
        elif plain != missing[1]:
            yield Help(unit._replace(aliases=(*unit.aliases, (missing[1], plain))), is_certain=False)

    def _respelt(self, unit: Unit, errors: list[Diagnostic]) -> Iterator[Help]:
        alike = [each for each in errors if each.message == errors[0].message]
        patches = [patch for each in alike for patch in respelling.for_error(unit, each, self._compiler.tokens)]
        if patches:
            yield Help(unit.patched(patches), is_certain=True)

    def _clash(self, failed: Compilation) -> Iterator[Help]:
        unit, error = failed.unit, failed.errors[0]
        if clashes.is_with_own_include(error, failed.included):
            if not self._is_call:
                return
            unit = self._excusing(unit, error, "name")
        yield from clashes.ways_round(unit, failed.errors)

    def _missing_using(self, unit: Unit, error: Diagnostic) -> Iterator[Help]:
        if unit.is_c or unit.uses_std or not _UNKNOWN_NAME.search(error.message):
            return
        is_certain = bool(_IN_STD.search(error.message))
        if error.location.path in self._sources.provided:
            yield Help(unit._replace(uses_std=True), is_certain)
        elif self._is_call:
            yield Help(self._excusing(unit, error, "std")._replace(uses_std=True), is_certain)

    def _without_main(self, unit: Unit, error: Diagnostic) -> Iterator[Help]:
        location = error.location_among(unit.texts)
        if not location or b"main" not in unit.texts[location.path]:
            return
        tokens = self._compiler.tokens(unit, location.path)
        for main in (each for each in lexer.definitions(tokens) if each.name in ("main", "_tmain")):
            body = tokens[main.brace : main.last + 1]
            if body[0].start <= unit.offset_of(location) <= body[-1].end and len(body) > 2:
                blanks = [Patch(location.path, each.start, each.end, "\n" * each.text.count("\n")) for each in body]
                emptied = unit.patched([blanks[0]._replace(text="{}"), *blanks[1:]])
                yield Help(self._excusing(unit, error, "main")._replace(texts=emptied.texts), is_certain=True)

    def _excusing(self, unit: Unit, error: Diagnostic, what: str) -> Unit:
        failure = self._sources.syntax_error(unit, error)
        warning = Ending(Stop.DOES_NOT_COMPILE, what, failure.detail, failure.place)
        return unit._replace(excused=(*unit.excused, warning))


def _is_further(new: Compilation, old: Compilation) -> bool:
    if not new.errors or new.errors[0].is_about_the_call:
        return True
    renamed = set(new.unit.renamed) - set(old.unit.renamed)
    if clashes.misses_renamed(new.errors, renamed):
        return False
    if renamed and old.errors[0].message.endswith("is ambiguous"):
        return True  # The next error may be further up, since a template is read only when it is used.
    new_path, *new_position = _position_of_error(new)
    old_path, *old_position = _position_of_error(old)
    return new_path != old_path or new_position > old_position


def _position_of_error(compiled: Compilation) -> tuple[str, int, int]:
    """The column counts from the end of the line, so that what is inserted before the error does not move it."""
    unit = compiled.unit
    if not (location := compiled.errors[0].location_among(unit.texts)):
        return "", 0, 0
    offset = unit.offset_of(location)
    return location.path, location.line, offset - unit.texts[location.path].find(b"\n", offset)


def _odd_main(unit: Unit, error: Diagnostic) -> Iterator[Help]:
    """Under another name, it may be `void` or take anything."""
    is_void = error.message.startswith("'main' must return") and unit.word_at(error.location) == "void"
    if is_void or re.search(r"parameters? (?:of|.* for) 'main'", error.message):
        yield from clashes.renaming(unit, "main", error, is_certain=True)


def _synonym(unit: Unit, error: Diagnostic) -> Iterator[Help]:
    for said, name, meaning in () if unit.is_c else _SYNONYMS:
        if re.search(said, error.message) and (name, meaning) not in unit.synonyms:
            yield Help(unit._replace(synonyms=(*unit.synonyms, (name, meaning))), is_certain=False)


def _missing_include(unit: Unit, error: Diagnostic) -> Iterator[Help]:
    is_unknown = bool(_UNKNOWN_NAME.search(error.message))
    # In C, `__int64 n;` without its header is only a missing semicolon.
    if not unit.has_library and (is_unknown or (unit.is_c and error.message.startswith("expected"))):
        yield Help(unit._replace(has_library=True), is_certain=unit.is_c and is_unknown)
    for header, names in () if unit.is_c else _SLOW_HEADERS.items():
        if re.search(f"'({names})'", error.message) and header not in unit.early_headers:
            yield Help(unit._replace(early_headers=(*unit.early_headers, header)), is_certain=False)
