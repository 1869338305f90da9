"""One run of the compiler or the linker, under limits. To reach a limit is a Refused, and a crash a GraderError."""

import posixpath
import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from grader.common.errors import GraderError
from grader.common.text import printable
from grader.core.words import Code, Stop
from grader.exercise.model import Task
from grader.languages.cpp import diagnostics, harness, tokens, toolchain
from grader.languages.cpp.diagnostics import UNIT, Diagnostic
from grader.languages.cpp.unit import Unit
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.command import Finished
from grader.sandbox.wasmtime.module import Module, Unfit
from grader.submission.model import Refused

# About six seconds. A plain submission takes a hundredth, and a search with nested maps a third.
_FUEL = 60_000_000_000
_MOST_MODULE_BYTES = 16 * 2**20
_OBJECT, _MODULE = "/build/unit.o", "/build/out.wasm"
_ALIASES = "/alias/in/here"  # It is deep, to leave room for an include that begins with `../`.
_SYMBOL = re.compile(r"(?m)^(\S+): (.+) (\w) \w+ \w+$")
_DIAGNOSTICS = (
    *("-ferror-limit", "50", "-fspell-checking-limit=3", "-fshow-overloads=best"),
    *("-fdiagnostics-print-source-range-info", "-fno-diagnostics-use-presumed-location"),
    # None is an error, and only those are given that something is made of.
    *("-Wreturn-type", "-Wformat", "-Wformat-non-iso", "-Wuninitialized", "-Wparentheses"),
    *("-Wno-error=parentheses", "-H", "-fshow-skipped-includes"),
)
_LINK = (
    *("wasm-ld", "--threads=1", "--no-entry", "--strip-all", "--allow-multiple-definition", "-O0"),
    *("--stack-first", "-z", f"stack-size={8 * 2**20}", "--wrap=malloc"),
    *("--export=grader_run", "--export=grader_shared", "--export=__stack_pointer"),
)
# The first of two definitions wins, so the student's objects come before these.
_LIBRARIES = (
    *(f"/grader/{name}.o" for name in (*toolchain.RUNTIME, "tag")),
    *(
        f"/usr/lib/wasm32-wasip1/{name}"
        for name in (
            *("crt1-reactor.o", "libc++.a", "libc++abi.a", "libc-printscan-long-double.a", "libc.a", "libsetjmp.a"),
            *("libwasi-emulated-signal.a", "libwasi-emulated-getpid.a", "libwasi-emulated-process-clocks.a"),
        )
    ),
    "/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a",
)


class Target(Enum):
    OBJECT = (*toolchain.CHECKED, "-emit-obj")
    # Endless recursion must not turn into an endless loop.
    OPTIMISED = ("-O1", "-fno-optimize-sibling-calls", *toolchain.CHECKED, "-emit-obj")
    TREE = ("-ast-dump=json",)


class Compilation(NamedTuple):
    unit: Unit
    content: bytes
    """The object, unless there are errors. A syntax tree is written even then."""
    errors: list[Diagnostic]
    warnings: list[Diagnostic]
    included: frozenset[str]
    """The paths of the files that it includes, directly or not. For C++, those of the library are among them."""


@dataclass(frozen=True)
class Symbols:
    """Of one object."""

    kinds: dict[str, str]
    """For each name, the letter that `nm` gives it."""

    @cached_property
    def used(self) -> set[str]:
        return self._of_kind("U")

    @cached_property
    def defined(self) -> set[str]:
        """Those that other objects can use."""
        return self._of_kind("TDWV")

    @cached_property
    def sole(self) -> set[str]:
        """Those that no other object may define too, as it may an inline function."""
        return self._of_kind("TD")

    @cached_property
    def sole_functions(self) -> set[str]:
        return self._of_kind("T")

    def _of_kind(self, letters: str) -> set[str]:
        return {name for name, kind in self.kinds.items() if kind in letters}


class Linked(NamedTuple):
    module: Module | None
    said: str


class Compiler:
    def __init__(self, task: Task, deadline: Deadline) -> None:
        self._task = task
        self._deadline = deadline
        self._tokens: dict[bytes, list[tokens.Token]] = {}

    def compile(self, unit: Unit, target: Target = Target.OBJECT) -> Compilation:
        files = unit.texts | {UNIT: harness.around(unit, self._task).encode()}
        for name, path in unit.aliases:
            files[posixpath.normpath(f"{_ALIASES}/{name}")] = f"#include <{path}>\n".encode() if path else b""
        words = (*toolchain.COMPILE, *_DIAGNOSTICS, *_language(unit), "-I", _ALIASES, *target.value, UNIT)
        # To a file, an object is written in a thousand calls to the host. But a huge array does not fit in a buffer.
        done = toolchain.run((*words, "-o", "-"), files, _FUEL, self._deadline)
        if done.stop in (Stop.MEMORY, Stop.CRASH) and target is not Target.TREE:
            done = toolchain.run((*words, "-o", _OBJECT), files, _FUEL, self._deadline)
        said = _said_by(done)
        found = diagnostics.read(said)
        errors = [each for each in found if each.is_error]
        if done.status and not errors:
            raise GraderError(f"the compiler failed ({_briefly(said)})")
        content = bytes(done.written.get(_OBJECT, done.written["stdout"]))
        included = frozenset(diagnostics.included(said) - {unit.path})
        return Compilation(unit, content, errors, [each for each in found if not each.is_error], included)

    def tokens(self, unit: Unit, path: str) -> list[tokens.Token]:
        text = unit.texts[path]
        if text not in self._tokens:
            words = ("clang", "-cc1", "-x", "c" if unit.is_c else "c++", "-dump-raw-tokens", tokens.PATH)
            _, said = self._run(words, {tokens.PATH: text})
            self._tokens[text] = tokens.read(said, text)
        return self._tokens[text]

    def symbols(self, objects: list[Compilation]) -> list[Symbols]:
        files = _numbered(objects)
        done, _ = self._run(("nm", "--demangle", "--print-file-name", "--portability", *files), files)
        found = {path: Symbols({}) for path in files}
        for path, name, kind in _SYMBOL.findall(done.written["stdout"].decode(errors="replace")):
            if path in found:
                found[path].kinds[name] = kind
        return list(found.values())

    def link(self, objects: list[Compilation]) -> Linked:
        files = _numbered(objects)
        done, said = self._run((*_LINK, *files, *_LIBRARIES, "-o", _MODULE), files)
        if done.status:
            return Linked(None, said)
        if len(done.written[_MODULE]) > _MOST_MODULE_BYTES:
            raise Refused(Code.SOURCE_LIMIT, f"The compiled program is larger than {_MOST_MODULE_BYTES // 2**20} MB.")
        try:
            return Linked(Module(bytes(done.written[_MODULE])), said)
        except Unfit as why:
            raise GraderError(f"the compiled program cannot be loaded ({printable(str(why))})") from None

    def _run(self, words: tuple[str, ...], files: dict[str, bytes]) -> tuple[Finished, str]:
        done = toolchain.run(words, files, _FUEL, self._deadline)
        return done, _said_by(done)


def _said_by(done: Finished) -> str:
    """Raises unless it has ended by itself."""
    said = done.written["stderr"].decode(errors="replace")
    # A compiler that finds a fault in itself says so. One whose stack is full cannot.
    is_silent_crash = done.stop is Stop.CRASH and not diagnostics.other_lines(said)
    if done.stop in (Stop.FUEL, Stop.MEMORY, Stop.RECURSION) or is_silent_crash:
        what = "time" if done.stop is Stop.FUEL else "memory"
        advice = "Look for a template or a macro that grows without end, deep nesting, or a huge global array."
        raise Refused(Code.SOURCE_LIMIT, f"Compiling the code took far too much {what}, and was stopped. {advice}")
    if done.stop is not Stop.EXIT:
        raise GraderError(f"the compiler crashed ({_briefly(said)})")
    return said


def _language(unit: Unit) -> tuple[str, ...]:
    if not unit.is_c:
        options = "-fdelayed-template-parsing", "-Werror=return-mismatch", "-sys-header-deps"
        return *toolchain.precompiled(unit.standard), *options
    return (
        *toolchain.C,
        "-Wimplicit-function-declaration",
        "-Wno-error=implicit-function-declaration",
        "-Wno-error=return-mismatch",
    )


def _numbered(objects: list[Compilation]) -> dict[str, bytes]:
    return {f"/build/{number}.o": each.content for number, each in enumerate(objects)}


def _briefly(said: str) -> str:
    return printable(" ".join(diagnostics.other_lines(said).split())[:200])
