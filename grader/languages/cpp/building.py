"""From a submission to a module, or to one plain error about the student's own line."""

import posixpath
import re
from collections.abc import Mapping

from grader.common.errors import GraderError
from grader.common.text import listed, printable
from grader.exercise.languages import is_header
from grader.exercise.model import Exercise
from grader.languages.cpp import harness, toolchain
from grader.languages.cpp.diagnostics import UNIT, Error, first_error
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
_MOST_TRIES = 10
_MOST_MODULE_BYTES = 16 * 2**20
_OWN_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]{1,200})[">]').findall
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
        """Raises Broken, Misfit or Refused. A stray file that does not compile matters only if the rest needs it."""
        objects = [self._adapted(self.entry)]
        strays: dict[str, Broken] = {}
        while True:
            manner = self._manner
            for name in self._units[len(objects) + len(strays) :]:
                try:
                    objects.append(self._adapted(name))
                except Broken as broken:
                    strays[name] = broken
            if manner.is_in_namespace == self._manner.is_in_namespace:
                break
            objects, strays = [self._adapted(self.entry)], {}  # All must be in the same one.
        self.uses_the_library_much = sum(map(len, objects)) > _PLAIN_OBJECT_BYTES
        self._units = [name for name in self._units if name not in strays]
        faults = [each for each in strays.values() if each.ending.stop is Stop.COURSE_FAULT]
        if faults:
            raise faults[0]
        try:
            return self._link(objects)
        except (Broken, Misfit) as unlinked:
            raise next(iter(strays.values()), unlinked) from None

    def variant(self, texts: dict[str, str], *, is_optimised: bool = False) -> Module | None:
        """With these in place of the student's own."""
        options = _OPTIMISED if is_optimised else ()
        try:
            return self._link([self._compile(name, self._texts | texts, *options) for name in self._units])
        except (_Failed, Broken, Misfit, Refused):
            return None

    def syntax_trees(self) -> list[bytes]:
        """Of the student's code alone, as JSON. Raises Broken or Refused."""
        return [self._adapted(name, as_tree=True) for name in self._units]

    @property
    def compiled_texts(self) -> dict[str, str]:
        return {name: self._texts[name] for name in self._own}

    def _adapted(self, name: str, as_tree: bool = False) -> bytes:
        """Compiles it in the first manner in which it has no error."""
        manner = self._manner
        for _ in range(_MOST_TRIES):
            try:
                return self._compile(name, self._texts, as_tree=as_tree)
            except _Failed as failure:
                error = failure.error
            if error.file is None and (as_tree or name != self.entry):  # Only the end of the file is outside it.
                error = Error(error.message, name, self._texts[name].count("\n"))
            if not self._adapt(error):
                break
        if error.file is None:
            raise Misfit
        is_the_courses = error.file in self._provided and not self._compiles_alone(error.file)
        self._manner = manner
        if is_the_courses:
            raise Broken(Ending(Stop.COURSE_FAULT, f"{error.file}, line {error.line}", error.message))
        raise Broken(self._syntax_error(error))

    def _adapt(self, error: Error) -> bool:
        manner, line = self._manner, self._line_of(error)
        if error.file and (respelt := error.respelt(line)) != line:
            self._texts[error.file] = self._texts[error.file].replace(line, respelt)
            return True
        if not manner.uses_std and error.is_an_unknown_name and error.file:
            self._manner = manner._replace(uses_std=True)
        elif not manner.is_in_namespace and error.is_a_clash:
            self._manner = manner._replace(is_in_namespace=True)
        elif not manner.compiles_main and re.search(r"\bmain\b", line):
            self._manner = manner._replace(compiles_main=True)
        elif error.file and not error.message.startswith("expected"):
            self._manner = manner._replace(standard=toolchain.STANDARDS[-1])
        return self._manner != manner

    def _line_of(self, error: Error) -> str:
        return "".join(self._texts.get(error.file or "", "").split("\n")[error.line - 1 : error.line])

    def _compiles_alone(self, name: str) -> bool:
        try:
            return bool(self._compile(name, self._texts, as_tree=True))
        except _Failed:
            return False

    def _syntax_error(self, error: Error) -> Ending:
        frames = (Frame(error.file, max(error.line, 1), ""),) if error.file and error.file in self._own else ()
        return Ending(Stop.SYNTAX_ERROR, detail=error.plainly(self._line_of(error)), frames=frames, entry=self.entry)

    def _compile(self, name: str, texts: dict[str, str], *more: str, as_tree: bool = False) -> bytes:
        with_call = name == self.entry and not as_tree
        unit = harness.unit(
            path_of(name), [texts[name], *texts.values()], self._task, self._manner, with_call=with_call
        )
        files: dict[str, bytes] = {path_of(each): f"{text}\n".encode() for each, text in texts.items()}
        files |= self._aliases | {UNIT: unit.encode()}
        action = ("-ast-dump=json",) if as_tree else (*toolchain.CHECKED, "-emit-obj", "-o", "/build/unit.o")
        options = (*more, "-fdelayed-template-parsing", "-idirafter", "/alias/in/here", *action, UNIT)
        done = self._run((*toolchain.COMPILE, *toolchain.precompiled(self._manner.standard), *options), files)
        if done.status:
            raise _Failed(first_error(done.written["stderr"].decode(errors="replace"), self.names, self._own))
        return bytes(done.written["stdout" if as_tree else "/build/unit.o"])

    def _link(self, objects: list[bytes]) -> Module:
        files: dict[str, bytes] = {f"/build/{number}.o": each for number, each in enumerate(objects)}
        # The grader's own come first, since the first of two definitions wins.
        runtime = [f"/grader/{name}.o" for name in (*toolchain.RUNTIME, "tag")]
        libraries = [
            f"{_LIBRARIES}/{name}"
            for name in ("crt1-reactor.o", "libc++.a", "libc++abi.a", "libc-printscan-long-double.a", "libc.a")
        ]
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
                return Broken(self._syntax_error(Error(f"'{name}' is declared, but never defined", file, line)))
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
            advice = "Look for a template or a macro that grows without end, deep nesting, or a huge global array."
            raise Refused(Code.SOURCE_LIMIT, f"Compiling the code took far too much {what}, and was stopped. {advice}")
        if done.stop is not Stop.EXIT:
            said = " ".join(done.written["stderr"].decode(errors="replace").split())
            raise GraderError(f"the C++ compiler crashed ({printable(said[:200])})")
        return done


class _Failed(Exception):
    def __init__(self, error: Error) -> None:
        self.error = error


def _bare(name: str) -> str:
    return re.split(r"[/\\]", name)[-1].casefold()


def path_of(name: str) -> str:
    return posixpath.normpath(HOME + re.sub(r'["\\:]|\.\./', "_", name))
