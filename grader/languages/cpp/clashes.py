"""Keeps a student's name, such as `count` or `move`, from meeting the library's.

Every C++ file is given the whole library, which is what makes it quick to compile. So it meets names from headers that
it never included. Where the compiler complains of one, that use gets a `::`; or else the student's name is changed.
"""

import re
from collections.abc import Collection, Iterator

from grader.languages.cpp import toolchain
from grader.languages.cpp.diagnostics import Diagnostic, Location
from grader.languages.cpp.unit import Help, Patch, Unit

_AMBIGUOUS = re.compile(r"reference to '(\w+)' is ambiguous")
_DECLARED_TWICE = re.compile("ambiguous|redefin|redeclar|conflict|differ|be overloaded|non-static|requires template")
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
    if error.message == "expected '>'":
        yield from _before_less_than(unit, error)
    # A C compiler knows some functions without any header, and then has no other place to point at.
    is_built_in = unit.is_c and all(
        note.location == location for note in error.notes if note.location.path in unit.texts
    )
    if not (error.involves_library or is_built_in):
        return
    macros = (_MACRO.match(note.message) for note in error.notes if note.location.is_in_library)
    if macro := next(filter(None, macros), None):
        yield from renaming(unit, macro[1], error, is_certain=False)
    if ambiguous := _AMBIGUOUS.match(error.message):
        patches = [_qualifying(unit, each, ambiguous[1]) for each in errors if each.message == error.message]
        if all(patches):
            yield Help(unit.patched(filter(None, patches)), is_certain=True)
        yield from renaming(unit, ambiguous[1], error, is_certain=True)
        return
    is_call = error.location.is_in_library or error.message.startswith("call to")
    if is_call and not unit.is_c and _may_be_qualified(unit, location):
        yield Help(unit.patched([unit.inserting(location, " ::")]), is_certain=False)
    if _DECLARED_TWICE.search(error.message):
        yield from renaming(unit, unit.word_at(location), error, is_certain=False)


def renaming(unit: Unit, name: str, error: Diagnostic, *, is_certain: bool) -> Iterator[Help]:
    if name and name not in unit.renamed:
        paths = (note.location.path for note in error.notes)
        headers = dict.fromkeys((*unit.early_headers, *filter(toolchain.is_c_header, paths)))
        yield Help(unit._replace(renamed=(*unit.renamed, name), early_headers=tuple(headers)), is_certain)


def _qualifying(unit: Unit, error: Diagnostic, name: str) -> Patch | None:
    """Makes one use of a name say that it means the student's. To rename it would also change `v.size()`."""
    own = (_CANDIDATE.match(note.message) for note in error.notes if not note.location.is_in_library)
    candidate = next(filter(None, own), None)
    written = [error.location, *(note.location for note in error.notes if _MACRO.match(note.message))]
    location = next((each for each in written if unit.word_at(each) == name), None)
    if not (candidate and location and _may_be_qualified(unit, location)):
        return None
    return unit.inserting(location, " ::" + candidate[1].removesuffix(name))


def _before_less_than(unit: Unit, error: Diagnostic) -> Iterator[Help]:
    """In `count < n`, the compiler takes the `<` for the start of a template's arguments."""
    for bracket in (note.location for note in error.notes if note.message == "to match this '<'"):
        offset = unit.offset_of(bracket) if bracket.path in unit.texts else 0
        before = unit.texts.get(bracket.path, b"")[max(0, offset - 100) : offset]
        if word := re.search(rb"\w+[ \t]*\Z", before):
            location = bracket._replace(column=bracket.column - len(word[0]))
            if _may_be_qualified(unit, location):
                yield Help(unit.patched([unit.inserting(location, " ::")]), is_certain=False)


def _may_be_qualified(unit: Unit, location: Location) -> bool:
    """Whether a name stands there, and a `::` could go before it."""
    text, offset, name = unit.texts[location.path], unit.offset_of(location), unit.word_at(location)
    is_member = text[:offset].rstrip().endswith((b"::", b".", b"->"))
    return bool(name) and not is_member and not text[offset + len(name) :].lstrip().startswith(b"::")
