"""One run of the compiler or the linker, under limits. To reach a limit is a Refused, and a crash a GraderError."""

from grader.common.errors import GraderError
from grader.common.text import printable
from grader.core.words import Code, Stop
from grader.languages.cpp import toolchain
from grader.languages.cpp.diagnostics import UNIT
from grader.languages.cpp.sources import ALIASES
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.command import Finished
from grader.sandbox.wasmtime.module import Module, Unfit
from grader.submission.model import Refused

# About six seconds. A plain submission takes a hundredth, and a search with nested maps a third.
_FUEL = 60_000_000_000
_MOST_MODULE_BYTES = 16 * 2**20
_OBJECT, _MODULE = "/build/unit.o", "/build/out.wasm"
_OPTIMISED = ("-O1", "-fno-optimize-sibling-calls")  # Endless recursion must not turn into an endless loop.
_LINK = (
    *("wasm-ld", "--threads=1", "--no-entry", "--strip-all", "--allow-multiple-definition", "-O0"),
    *("--stack-first", "-z", f"stack-size={8 * 2**20}"),
    *("--export=grader_run", "--export=grader_shared", "--export=__stack_pointer"),
    # The grader's own come before the student's, since the first of two definitions wins.
    *(f"/grader/{name}.o" for name in (*toolchain.RUNTIME, "tag")),
)
_LIBRARIES = (
    *(
        f"/usr/lib/wasm32-wasip1/{name}"
        for name in ("crt1-reactor.o", "libc++.a", "libc++abi.a", "libc-printscan-long-double.a", "libc.a")
    ),
    "/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a",
)


class Rejected(Exception):
    """The compiler or the linker found an error."""

    def __init__(self, said: str) -> None:
        self.said = said


def compile_unit(
    files: dict[str, bytes], standard: int, deadline: Deadline, *, as_tree: bool, is_optimised: bool
) -> bytes:
    """The file at UNIT, as an object or as its syntax tree. Raises Rejected."""
    action = ("-ast-dump=json",) if as_tree else (*toolchain.CHECKED, "-emit-obj", "-o", _OBJECT)
    options = (*(_OPTIMISED if is_optimised else ()), "-fdelayed-template-parsing", "-idirafter", ALIASES)
    done = _run((*toolchain.COMPILE, *toolchain.precompiled(standard), *options, *action, UNIT), files, deadline)
    return bytes(done.written["stdout" if as_tree else _OBJECT])


def link(objects: list[bytes], deadline: Deadline) -> Module:
    """Raises Rejected."""
    files = {f"/build/{number}.o": each for number, each in enumerate(objects)}
    wasm = _run((*_LINK, *files, *_LIBRARIES, "-o", _MODULE), files, deadline).written[_MODULE]
    if len(wasm) > _MOST_MODULE_BYTES:
        raise Refused(Code.SOURCE_LIMIT, f"The compiled program is larger than {_MOST_MODULE_BYTES // 2**20} MB.")
    try:
        return Module(bytes(wasm))
    except Unfit as why:
        raise GraderError(f"the compiled program cannot be loaded ({printable(str(why))})") from None


def _run(words: tuple[str, ...], files: dict[str, bytes], deadline: Deadline) -> Finished:
    done = toolchain.run(words, tuple(files.items()), _FUEL, deadline)
    said = done.written["stderr"].decode(errors="replace")
    # A compiler that finds a fault in itself says so. One whose stack is full cannot.
    if done.stop in (Stop.FUEL, Stop.MEMORY, Stop.RECURSION) or (done.stop is Stop.CRASH and not said):
        what = "time" if done.stop is Stop.FUEL else "memory"
        advice = "Look for a template or a macro that grows without end, deep nesting, or a huge global array."
        raise Refused(Code.SOURCE_LIMIT, f"Compiling the code took far too much {what}, and was stopped. {advice}")
    if done.stop is not Stop.EXIT:
        raise GraderError(f"the C++ compiler crashed ({printable(' '.join(said.split())[:200])})")
    if done.status:
        raise Rejected(said)
    return done
