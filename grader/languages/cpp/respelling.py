"""Says in clang's terms what GCC or Visual Studio takes as it stands. Each change is made where clang points."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from grader.common.errors import GraderError
from grader.languages.cpp import tokens as lexer
from grader.languages.cpp.diagnostics import Diagnostic
from grader.languages.cpp.tokens import Token
from grader.languages.cpp.unit import Patch, Unit

NO_VALUE = "return __grader_no_value"
"""Stands wherever a function could end without giving its result."""
_TYPES = re.compile(r"format specifies type (.*) but the argument has type (.*)")
_WHOLE_NUMBER = re.compile(r"'(?:(?:unsigned|int|long|short|char) ?)+(\*?)'\)?$")
_OTHER_LONG_LONG = re.compile(r"length modifier '(I64|L|q)' .*'[diuxXo]'")
_CONVERSION = re.compile(rb"%[-+ #0-9.*']*([hlzjt]*)([diuxXoc])")

TokensOf = Callable[[Unit, str], list[Token]]


def for_error(unit: Unit, error: Diagnostic, tokens_of: TokensOf) -> list[Patch]:
    """Empty if GCC would refuse it too."""
    path, message = error.location.path, error.message
    if path not in unit.texts:
        return []
    word = unit.word_at(error.location)
    if word == "main" and message.startswith(("a type specifier is required", "no template named 'main'")):
        return [unit.inserting(error.location, "signed ")]
    for said, respell in _BY_TOKENS:
        if re.match(said, message):
            tokens = tokens_of(unit, path)
            place = lexer.place_at(tokens, unit.offset_of(error.location))
            with suppress(IndexError):  # The file ends in the middle of it.
                return [] if place is None else respell(unit, error, tokens, place)
    return []


def _wide_character(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """To GCC, '█' is an int made of its bytes."""
    token = tokens[place]
    value = int.from_bytes(token.text[1:-1].encode()[-4:], "big", signed=len(token.text.encode()) > 5)
    return [Patch(error.location.path, token.start, token.end, f"({value})")]


def _array_of_variable_size(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """`a[n] = {0}` becomes `a[n]` and a second declarator, which fills it."""
    name = next((each for each in range(place, 0, -1) if _is_open_at(tokens, each, place)), 0) - 1
    while tokens[name].text == "]" and (opening := lexer.partner(tokens, name)):
        name = opening - 1
    after, zeros = name + 1, ""
    while tokens[after].text == "[" and (closing := lexer.partner(tokens, after)):
        after, zeros = closing + 1, f"{zeros}[0]"
    values = after + 1 if tokens[after].text == "=" else after
    last = lexer.partner(tokens, values) if tokens[values].text == "{" else values
    if unit.is_c or last is None or not zeros:
        return []
    path, array, end = error.location.path, tokens[name].text, tokens[last].end
    filling = f", *__filled_{array} = ::__grader::initialise(&{array}{zeros}, sizeof {array}, "
    end_of_equals = tokens[after].end if after < values else tokens[after].start
    return [Patch(path, tokens[after].start, end_of_equals, filling), Patch(path, end, end, ")")]


def _is_open_at(tokens: list[Token], bracket: int, place: int) -> bool:
    return tokens[bracket].text == "[" and (lexer.partner(tokens, bracket) or 0) > place


def _constant_from_the_library(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """GCC works out the functions of <cmath> while compiling."""
    keyword = next((token for token in reversed(tokens[max(0, place - 5) : place]) if token.text == "constexpr"), None)
    if not (keyword and any("math" in note.location.path and note.location.is_in_library for note in error.notes)):
        return []
    return [Patch(error.location.path, keyword.start, keyword.end, "const")]


def _class_named_inside_itself(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """Visual Studio takes `class A { void A::f(); }`."""
    qualifier = tokens[place - 2 : place] if tokens[place - 1].text == "::" else []
    return [Patch(error.location.path, token.start, token.end, " ") for token in qualifier]


def _exception_with_a_text(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """Visual Studio takes `exception("why")`."""
    names = [token for token in tokens[place : place + 3] if token.text == "exception"]
    return [Patch(error.location.path, token.start, token.end, "runtime_error") for token in names[:1]]


def _defined_after_its_use(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """In C, GCC lets a `void` function be called above its definition. A declaration goes before the first caller."""
    path = error.location.path
    use = next((note.location for note in error.notes if "previous implicit declaration" in note.message), None)
    closing = lexer.partner(tokens, place + 1) if tokens[place + 1].text == "(" else None
    if not (use and use.path == path and closing and tokens[place - 1].text == "void"):
        return []
    callers = [each for each in lexer.definitions(tokens) if tokens[each.first].start <= unit.offset_of(use)]
    if not callers:
        return []
    has_prototype = tokens[closing + 1].text in ("{", ";")
    declaration = [*tokens[place - 1 : place + 2], *tokens[place + 2 : closing if has_prototype else 0]]
    start = tokens[callers[-1].first].start
    return [Patch(path, start, start, " ".join(token.text for token in declaration) + "); ")]


def _function_inside_another(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    """It is far more often a brace that was never closed."""
    braces = [token.text for token in tokens]
    if unit.is_c and braces.count("{") == braces.count("}"):
        raise _only_for_gcc(error, "defines a function inside another")
    return []


def _member_of_variable_size(unit: Unit, error: Diagnostic, tokens: list[Token], place: int) -> list[Patch]:
    if unit.is_c and any(each.brace < place < each.last for each in lexer.definitions(tokens)):
        raise _only_for_gcc(error, "gives a struct an array whose size is a variable")
    return []


def _only_for_gcc(error: Diagnostic, what: str) -> GraderError:
    """The code may be right, so it gets no score, and not a zero."""
    return GraderError(f"line {error.location.line} {what}. GCC takes that, but the grader's compiler cannot")


_BY_TOKENS = (
    ("character too large", _wide_character),
    ("variable-sized object may not be initialized", _array_of_variable_size),
    ("constexpr variable .* must be initialized by a constant", _constant_from_the_library),
    ("conflicting types for", _defined_after_its_use),
    ("extra qualification on member", _class_named_inside_itself),
    (r"no matching conversion .* from 'const char ?(\[\d+\]|\*)' to '(std::)?exception'", _exception_with_a_text),
    ("function definition is not allowed here", _function_inside_another),
    ("fields must have a constant size", _member_of_variable_size),
)


def for_warnings(unit: Unit, warnings: list[Diagnostic]) -> Iterator[Patch]:
    """These compile, but what they do here would be left to chance, or differ from what they do on a 64-bit Linux."""
    for warning in warnings:
        location = warning.location
        if location.path not in unit.texts:
            continue
        rest = unit.texts[location.path][unit.offset_of(location) :]
        if warning.flag == "return-type" and rest.startswith(b"}"):
            yield unit.inserting(location, f"{NO_VALUE}; ")
        elif warning.message.endswith("should return a value") and rest.startswith(b"return"):
            yield unit.inserting(location, NO_VALUE, replaced_bytes=len("return"))
        elif (other := _OTHER_LONG_LONG.search(warning.message)) and rest.startswith(other[1].encode()):
            yield unit.inserting(location, "ll", replaced_bytes=len(other[1]))
        elif is_about_width(warning):
            yield from _format_of_the_right_width(unit, warning)


def is_about_width(warning: Diagnostic) -> bool:
    """Whether a format is for one type of whole number, and is given another."""
    types = _TYPES.match(warning.message)
    wanted, given = map(_WHOLE_NUMBER.search, types.groups()) if types else (None, None)
    return bool(wanted and given and wanted[1] == given[1])


def _format_of_the_right_width(unit: Unit, warning: Diagnostic) -> Iterator[Patch]:
    """On 64-bit Linux each argument takes eight bytes, so `%d` for a `long long` does no harm to the next."""
    wanted, given = ("long long" in each for each in warning.message.split(" but "))
    if wanted == given:
        return
    path, text = warning.location.path, unit.texts[warning.location.path]
    spans = [(unit.offset_of(start), unit.offset_of(end)) for start, end in warning.ranges]
    for start, end in spans:
        if not (conversion := _CONVERSION.match(text, start)):
            continue
        if conversion[2] != b"c":
            yield Patch(path, conversion.start(1), conversion.end(1), "ll" if given else "")
        elif argument := next((span for span in spans if span != (start, end)), None):
            yield Patch(path, argument[0], argument[0], "(char)(")
            yield Patch(path, argument[1], argument[1], ")")
