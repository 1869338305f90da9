"""Keeps a student's name, such as `count` or `move`, from meeting the library's.

Every C++ file is given the whole library, which is what makes it quick to compile. So it meets names from headers that
it never included. Where the compiler complains of one, the student's name is changed; or else that use gets a `::`.
"""

import re
from collections.abc import Collection, Iterator

from grader.languages.cpp import toolchain
from grader.languages.cpp.diagnostics import Diagnostic, Location
from grader.languages.cpp.unit import RENAMED, Help, Patch, Unit

_AMBIGUOUS = re.compile(r"reference to '(\w+)' is ambiguous")
_DECLARED_TWICE = re.compile("ambiguous|redefin|redeclar|conflict|differ|be overloaded|non-static|template")
_MISSING = re.compile(rf"(?:named|identifier|name|call to) '{RENAMED}(\w+)'")
_TEMPLATE = re.compile(rb"template\s*<[^;{]{0,200}>\s*(?:friend\s+)?(?:class|struct)\s+(\w+)")
_MACRO = re.compile(r"expanded from macro '(\w+)'")
_CANDIDATE = re.compile(r"candidate found by name lookup is '([\w:]+)'")
_PUBLIC_HEADER = re.compile(rf"{re.escape(toolchain.HEADERS)}/(?:__(algorithm)/.*|([a-z_]+))")


def is_with_own_include(error: Diagnostic, included: Collection[str]) -> bool:
    """Whether the file asks for the very header that has the name. Then no compiler takes it."""
    if not _AMBIGUOUS.match(error.message):
        return False
    has_everything = any(path.endswith("/bits/stdc++.h") for path in included)
    headers = filter(None, (_PUBLIC_HEADER.fullmatch(note.location.path) for note in error.notes))
    return any(has_everything or f"{toolchain.HEADERS}/{each[1] or each[2]}" in included for each in headers)


def ways_round(unit: Unit, errors: list[Diagnostic]) -> Iterator[Help]:
    """The first error, if it is a clash."""
    error = errors[0]
    if not (location := error.location_among(unit.texts)):
        return
    if error.message == "expected '>'" and (before := _before_less_than(unit, error)):
        yield from renaming(unit, unit.word_at(before), error, is_certain=False)
        yield Help(unit.patched([unit.inserting(before, " ::")]), is_certain=False)
    if not (error.involves_library or _is_built_in(unit, error)):
        return
    if ambiguous := _AMBIGUOUS.match(error.message):
        yield from _one_meaning_for(ambiguous[1], unit, errors)
        return
    macros = (_MACRO.match(note.message) for note in error.notes if note.location.is_in_library)
    if macro := next(filter(None, macros), None):
        yield from renaming(unit, macro[1], error, is_certain=False)
    if not unit.is_c and _may_be_qualified(unit, location):
        yield from _instead_of_librarys_function(unit, error, location)
    if _DECLARED_TWICE.search(error.message):
        # For a template, the compiler points at its parameters.
        template = _TEMPLATE.match(unit.texts[location.path], unit.offset_of(location))
        yield from renaming(unit, template[1].decode() if template else unit.word_at(location), error, is_certain=False)


def _is_built_in(unit: Unit, error: Diagnostic) -> bool:
    """A C compiler knows some functions without any header, and then has no other place to point at."""
    own = [note.location for note in error.notes if note.location.path in unit.texts]
    return unit.is_c and all(location == error.location for location in own)


def _instead_of_librarys_function(unit: Unit, error: Diagnostic, location: Location) -> Iterator[Help]:
    if error.location.is_in_library or error.message.startswith("call to"):
        yield Help(unit.patched([unit.inserting(location, " ::")]), is_certain=False)
    if error.message.startswith("reference to overloaded function could not be resolved"):
        # As in `count++`, where there is no such variable. This gives the error that other compilers do.
        yield from renaming(unit, unit.word_at(location), error, is_certain=True)


def _one_meaning_for(name: str, unit: Unit, errors: list[Diagnostic]) -> Iterator[Help]:
    """A new name settles every use at once, unless the library's is wanted too, as in `v.size()`."""
    yield from renaming(unit, name, errors[0], is_certain=False)
    patches = [_qualifying(unit, each, name) for each in errors if each.message == errors[0].message]
    if all(patches):
        yield Help(unit.patched(filter(None, patches)), is_certain=True)
    yield from renaming(unit, name, errors[0], is_certain=True)


def misses_renamed(errors: list[Diagnostic], names: Collection[str]) -> bool:
    """Whether the code wanted the library's meaning of any of these."""
    missing = (_MISSING.search(error.message) for error in errors)
    return any(each[1] in names for each in missing if each)


def renaming(unit: Unit, name: str, error: Diagnostic, *, is_certain: bool) -> Iterator[Help]:
    if name and name not in unit.renamed:
        paths = (note.location.path for note in error.notes)
        headers = dict.fromkeys((*unit.early_headers, *filter(toolchain.is_c_header, paths)))
        yield Help(unit._replace(renamed=(*unit.renamed, name), early_headers=tuple(headers)), is_certain)


def _qualifying(unit: Unit, error: Diagnostic, name: str) -> Patch | None:
    """Makes one use of a name say that it means the student's."""
    own = (_CANDIDATE.match(note.message) for note in error.notes if not note.location.is_in_library)
    candidate = next(filter(None, own), None)
    written = [error.location, *(note.location for note in error.notes if _MACRO.match(note.message))]
    location = next((each for each in written if unit.word_at(each) == name), None)
    if not (candidate and location and _may_be_qualified(unit, location)):
        return None
    return unit.inserting(location, " ::" + candidate[1].removesuffix(name))


def _before_less_than(unit: Unit, error: Diagnostic) -> Location | None:
    """In `count < n`, the compiler takes the `<` for the start of a template's arguments."""
    bracket = next((note.location for note in error.notes if note.message == "to match this '<'"), None)
    if not bracket or bracket.path not in unit.texts:
        return None
    offset = unit.offset_of(bracket)
    word = re.search(rb"\w+[ \t]*\Z", unit.texts[bracket.path][max(0, offset - 100) : offset])
    location = bracket._replace(column=bracket.column - len(word[0])) if word else None
    return location if location and _may_be_qualified(unit, location) else None


def _may_be_qualified(unit: Unit, location: Location) -> bool:
    """Whether a name stands there, and a `::` could go before it."""
    text, offset, name = unit.texts[location.path], unit.offset_of(location), unit.word_at(location)
    is_member = text[:offset].rstrip().endswith((b"::", b".", b"->"))
    return bool(name) and not is_member and not text[offset + len(name) :].lstrip().startswith(b"::")
