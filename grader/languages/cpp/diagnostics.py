"""Reads what the compiler says, and what can be done about it."""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from grader.common.errors import GraderError
from grader.common.text import printable, shorten

UNIT = "/build/unit.cpp"
_DIAGNOSTIC = re.compile(r"(?m)^(?:In file included from )?(.+?):(\d+):(?:\d+: (?:fatal )?(error|note): (.*))?$")
_LEADS_TO_IT = re.compile("requested here|required here|to match").search
_ZEROED = r"(\w+)((?:\s*\[[^\]]*\])+)\s*=?\s*\{[\s{]*(?:0|false|NULL|nullptr)?[\s}]*\}\s*;"
# GCC accepts these. For each: the error, what to look for in its line, and what clang takes instead.
_RESPELLINGS = (
    ("variable-sized object may not be initialized", _ZEROED, r"\1\2; __builtin_memset(\1, 0, sizeof \1);"),
    ("character too large", r"'[^\x00-\x7f]+'", "'#'"),
)


class Error(NamedTuple):
    message: str
    file: str | None = None
    """None unless it is in the student's files or the course's."""
    line: int = 0

    @property
    def is_a_clash(self) -> bool:
        return bool(re.search("ambiguous|redefinition|redeclar|conflict|different|cannot be overloaded", self.message))

    @property
    def is_an_unknown_name(self) -> bool:
        return bool(re.search("undeclared|no template named|unknown type name", self.message))

    def plainly(self, line: str) -> str:
        plain = re.sub(r" \(aka '[^']*'\)|__2::|__student::|__(?=main)", "", self.message)
        if "'void'" in plain and (pop := re.search(r"\bpop(_back)?\s*\(", line)):
            plain = f"in C++, {pop[0]}) gives nothing back; it is {'back' if pop[1] else 'top'}() that gives the item"
        return printable(shorten(plain, 300))

    def respelt(self, line: str) -> str:
        ways = ((pattern, new) for said, pattern, new in _RESPELLINGS if said in self.message)
        return next((re.sub(pattern, new, line) for pattern, new in ways), line)


def first_error(said: str, names: Mapping[str, str], own: Container[str]) -> Error:
    """One inside a header is put at the student's line that led to it. `names` are by the compiler's paths."""
    found = _DIAGNOSTIC.findall(said)
    first = next((place for place, each in enumerate(found) if each[2] == "error"), None)
    if first is None:
        raise GraderError(f"the C++ compiler failed ({printable(' '.join(said.split())[:200])})")
    path, _, _, message = found[first]
    if path.startswith("/grader/calling") or (path == UNIT and not message.startswith("expected")):
        return Error(message)
    notes = (each for each in found[first + 1 :] if each[2] == "note" and _LEADS_TO_IT(each[3]))
    places = [
        (names[each[0]], int(each[1])) for each in (found[first], *notes, *found[:first][::-1]) if each[0] in names
    ]
    if path not in names:
        places = [place for place in places if place[0] in own] or places
    # The brace that was never closed says more than the end of the file does.
    is_unclosed = message.startswith("expected '}'") and path in names and len(places) > 1
    return Error(message, *places[is_unclosed]) if places else Error(message)
