"""From a submission to a module, or to one plain error about the student's own line."""

import posixpath
import re
from collections.abc import Mapping
from typing import NamedTuple

from grader.common.errors import GraderError
from grader.common.text import listed, printable, shorten
from grader.exercise.languages import is_header
from grader.exercise.model import Exercise
from grader.languages.cpp import harness, toolchain
from grader.languages.cpp.harness import Manner
from grader.machines.machine import Deadline
from grader.machines.wasmtime.command import Finished
from grader.machines.wasmtime.module import Module, Unfit
from grader.model.ending import Ending
from grader.model.protocol import Stop
from grader.model.report import Code, Frame
from grader.submission.model import Refused

HOME = "/student/"
_FUEL = (
    60_000_000_000  # About six seconds. A plain submission takes a hundredth, and a search with nested maps a third.
)
_PLAIN_OBJECT_BYTES = 25_000
_MOST_UNITS = 20
_MOST_MODULE_BYTES = 16 * 2**20
_OWN_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]{1,200})[">]').findall
_DIAGNOSTIC = re.compile(r"(?m)^(?:In file included from )?(.+?):(\d+):(?:\d+: (?:fatal )?(error|note): (.*))?$")
_CLASH = re.compile(r"ambiguous|redefinition|redeclar|conflict|different|cannot be overloaded|previous (decl|def)")
_UNKNOWN = re.compile(r"undeclared|no template named|unknown type name")
_OPTIMISED = ("-O1", "-fno-optimize-sibling-calls")  # Endless recursion must not turn into an endless loop.
_LIBRARIES = "/usr/lib/wasm32-wasip1"
_LINK = (
    *("wasm-ld", "--threads=1", "--no-entry", "--strip-all", "--allow-multiple-definition", "-O0"),
    *("--stack-first", "-z", f"stack-size={8 * 2**20}"),
    *("--export=grader_run", "--export=grader_shared", "--export=__stack_pointer"),
)


class Misfit(Exception):
    """The student's code compiles, but cannot be called as the exercise asks."""


class Broken(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class _Error(NamedTuple):
    message: str
    file: str | None
    """None unless it is in the student's files or the course's."""
    line: int


class Builder:
    def __init__(self, files: Mapping[str, str], exercise: Exercise, deadline: Deadline) -> None:
        self._task = task = exercise.task
        self._deadline = deadline
        self.uses_the_library_much = False
        self._provided = {each.name: each.text for each in task.provides}
        self._own = {name: text for name, text in files.items() if posixpath.basename(name) not in self._provided}
        self._texts = self._own | self._provided
        self.names = {path_of(name): name for name in self._texts}
        included = {name for text in self._texts.values() for name in _OWN_INCLUDE(text)}
        self._aliases = self._found_anyhow(included)
        included = {_bare(name) for name in included}
        outer = [name for name in self._texts if _bare(name) not in included]
        units = [name for name in outer if not is_header(name)] or outer or list(self._texts)
        self.entry = self._entry([name for name in self._own if name in units] or units, exercise)
        self._units = [self.entry, *(name for name in units if name != self.entry)]
        if len(units) > _MOST_UNITS:
            raise Refused(Code.SOURCE_LIMIT, f"There are {len(units):,} files to compile; the limit is {_MOST_UNITS}.")
        self._manner = Manner(uses_std=not any(re.search(r"\bstd\b", text) for text in self._own.values()))

    def _entry(self, units: list[str], exercise: Exercise) -> str:
        answers = [name for name in units if exercise.seems_answered_in(self._texts[name])]
        named = [name for name in answers or units if posixpath.basename(name).lower() == self._task.file.lower()]
        if len({self._texts[name] for name in answers}) > 1 and not named:
            raise Broken(Ending(Stop.NO_FUNCTION, detail=next(iter(self._task.names), "main"), candidates=(*answers,)))
        if answers:
            return (named or answers)[0]
        headers = [_bare(name) for name, text in self._own.items() if exercise.seems_answered_in(text)]
        including = [name for name in units if set(headers).intersection(map(_bare, _OWN_INCLUDE(self._texts[name])))]
        return (including or named or units)[0]

    def _found_anyhow(self, included: set[str]) -> dict[str, bytes]:
        """As on Windows, or in a project that has its own search path: by name alone, in any letter case."""
        by_name = {_bare(name): path_of(name) for name in self._texts}
        found = {name: by_name.get(_bare(name)) for name in included}
        return {
            posixpath.normpath(f"/alias/in/here/{name}"): f'#include "{path}"\n'.encode()
            for name, path in found.items()
            if path
        }

    def module(self) -> Module:
        """Raises Broken, Misfit or Refused."""
        while True:
            try:
                objects = [self._compile(name, self._texts) for name in self._units]
                self.uses_the_library_much = sum(map(len, objects)) > _PLAIN_OBJECT_BYTES
                return self._link(objects)
            except _Failed as failure:
                self._adapt(failure.error)

    def variant(self, texts: dict[str, str], *, is_optimised: bool = False) -> Module | None:
        """With these in place of the student's own."""
        options = _OPTIMISED if is_optimised else ()
        try:
            return self._link([self._compile(name, self._texts | texts, *options) for name in self._units])
        except (_Failed, Broken, Misfit, Refused):
            return None

    def syntax_trees(self) -> list[bytes]:
        """Of the student's code alone, as JSON. Raises Broken or Refused."""
        while True:
            try:
                return [self._compile(name, self._texts, as_tree=True) for name in self._units]
            except _Failed as failure:
                error = failure.error
                # Only the end of the file is outside it.
                self._adapt(
                    error if error.file else _Error(error.message, self.entry, self._texts[self.entry].count("\n"))
                )

    def _adapt(self, error: _Error) -> None:
        """Find a manner in which that may be no error."""
        manner = self._manner
        line = "".join(self._texts.get(error.file or "", "").split("\n")[error.line - 1 : error.line])
        if not manner.uses_std and _UNKNOWN.search(error.message) and error.file:
            self._manner = manner._replace(uses_std=True)
        elif not manner.is_in_namespace and _CLASH.search(error.message):
            self._manner = manner._replace(is_in_namespace=True)
        elif not manner.compiles_main and re.search(r"\bmain\b", line):
            self._manner = manner._replace(compiles_main=True)
        elif error.file is None:
            raise Misfit
        elif error.file in self._provided and not self._compiles_alone(error.file):
            raise Broken(Ending(Stop.COURSE_FAULT, f"{error.file}, line {error.line}", error.message))
        else:
            raise Broken(self._syntax_error(error.message, error.file, error.line))

    def _compiles_alone(self, name: str) -> bool:
        try:
            return bool(self._compile(name, self._texts, as_tree=True))
        except _Failed:
            return False

    def _syntax_error(self, message: str, file: str, line: int) -> Ending:
        plain = re.sub(r" \(aka '[^']*'\)|__2::|__student::|__(?=main)", "", message)
        frames = (Frame(file, max(line, 1), ""),) if file in self._own else ()
        return Ending(Stop.SYNTAX_ERROR, detail=printable(shorten(plain, 300)), frames=frames, entry=self.entry)

    def _compile(self, name: str, texts: dict[str, str], *more: str, as_tree: bool = False) -> bytes:
        with_call = name == self.entry and not as_tree
        unit = harness.unit(
            path_of(name), [texts[name], *texts.values()], self._task, self._manner, with_call=with_call
        )
        files: dict[str, bytes] = {path_of(each): f"{text}\n".encode() for each, text in texts.items()}
        files |= self._aliases | {"/build/unit.cpp": unit.encode()}
        action = ("-ast-dump=json",) if as_tree else (*toolchain.CHECKED, "-emit-obj", "-o", "/build/unit.o")
        options = (*more, "-fdelayed-template-parsing", "-idirafter", "/alias/in/here", *action, "/build/unit.cpp")
        done = self._run((*toolchain.COMPILE, *toolchain.PRECOMPILED, *options), files)
        if done.status:
            raise _Failed(self._first_error(done.written["stderr"].decode(errors="replace")))
        return bytes(done.written["stdout" if as_tree else "/build/unit.o"])

    def _first_error(self, said: str) -> _Error:
        """An error inside a header is put at the student's line that led to it."""
        found = _DIAGNOSTIC.findall(said)
        first = next((place for place, each in enumerate(found) if each[2] == "error"), None)
        if first is None:
            raise GraderError(f"the C++ compiler failed ({printable(' '.join(said.split())[:200])})")
        path, _, _, message = found[first]
        notes = [each for each in found[first + 1 :] if each[2] == "note"]
        places = [
            found[first],
            *(each for each in notes if re.search("requested here|required here|to match", each[3])),
        ]
        places += reversed(found[:first])
        if path.startswith("/grader/") or (path == "/build/unit.cpp" and not message.startswith("expected")):
            return _Error(message, None, 0)
        own = [each for each in places if each[0] in self.names]
        own = [each for each in own if self.names[each[0]] in self._own and path not in self.names] or own
        if message.startswith("expected '}'"):
            own.reverse()  # The brace that was never closed says more than the end of the file does.
        return _Error(message, self.names[own[0][0]], int(own[0][1])) if own else _Error(message, None, 0)

    def _link(self, objects: list[bytes]) -> Module:
        files: dict[str, bytes] = {f"/build/{number}.o": each for number, each in enumerate(objects)}
        # The grader's own come first, since the first of two definitions wins.
        runtime = [f"/grader/{name}.o" for name in (*toolchain.RUNTIME, "tag")]
        libraries = [f"{_LIBRARIES}/{name}" for name in ("crt1-reactor.o", "libc++.a", "libc++abi.a", "libc.a")]
        builtins = "/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a"
        done = self._run((*_LINK, *runtime, *files, *libraries, builtins, "-o", "/build/out.wasm"), files)
        if done.status:
            raise self._link_error(done.written["stderr"].decode(errors="replace"))
        if len(wasm := done.written["/build/out.wasm"]) > _MOST_MODULE_BYTES:
            raise Refused(Code.SOURCE_LIMIT, f"The compiled program is larger than {_MOST_MODULE_BYTES // 2**20} MB.")
        try:
            return Module(bytes(wasm))
        except Unfit as why:
            raise GraderError(f"the compiled program cannot be loaded ({printable(str(why))})") from None

    def _link_error(self, said: str) -> Exception:
        missing = re.search(r"undefined symbol: (?:vtable for |typeinfo for )?([^(\n]+)", said)
        name = missing[1].rpartition("::")[2] if missing else ""
        if name in ("__main", self._task.call and self._task.call.function):
            return Misfit()
        if not missing and "too large" in said:
            return Refused(Code.SOURCE_LIMIT, "The program's global variables need more memory than there is.")
        for file, text in self._own.items() if name else ():
            if mention := re.search(rf"\b{re.escape(name)}\b", text):
                line = text.count("\n", 0, mention.start()) + 1
                return Broken(self._syntax_error(f"'{name}' is declared, but never defined", file, line))
        return GraderError(
            f"the C++ library lacks something that the code needs ({printable(listed([name or said[:200]]))})"
        )

    def _run(self, words: tuple[str, ...], files: dict[str, bytes]) -> Finished:
        done = toolchain.run(words, tuple(files.items()), _FUEL, self._deadline)
        # A compiler that finds a fault in itself says so. One whose stack is full cannot.
        if done.stop in (Stop.FUEL, Stop.MEMORY, Stop.RECURSION) or (
            done.stop is Stop.CRASH and not done.written["stderr"]
        ):
            what = "time" if done.stop is Stop.FUEL else "memory"
            advice = "Look for a template, a macro or a constant that grows without end, or for deep nesting."
            raise Refused(Code.SOURCE_LIMIT, f"Compiling the code took far too much {what}, and was stopped. {advice}")
        if done.stop is not Stop.EXIT:
            said = " ".join(done.written["stderr"].decode(errors="replace").split())
            raise GraderError(f"the C++ compiler crashed ({printable(said[:200])})")
        return done


class _Failed(Exception):
    def __init__(self, error: _Error) -> None:
        self.error = error


def _bare(name: str) -> str:
    return re.split(r"[/\\]", name)[-1].casefold()


def path_of(name: str) -> str:
    return posixpath.normpath(HOME + re.sub(r'["\\:]|\.\./', "_", name))
