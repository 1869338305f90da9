"""Imports the student's modules afresh for each case, one top-level statement at a time.

A statement that fails is reported and passed over, so that a demo at the foot of a file costs no marks.
"""

import ast
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType
from typing import Any

from grader.core.protocol import Files

from . import notebooks, parsing, sharing
from .frames import STUDENT_MARK

_PACKAGE, _DRIVER = "_submission", "_driver"
# Ordinary Python has these before it looks at any folder. The last is the starter's copy of our own stack.py.
_NEVER_SHADOWED = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat", "tracked_stack"}

Place = tuple[str, int, int]
"""A top-level statement: its file, its number in the file, and its line."""


class Source:
    """The student's files, compiled once for all cases."""

    def __init__(self, given: Files, guards_prints: bool) -> None:
        self.guards_prints = guards_prints
        provided, driver = given["provided"], given["driver"]
        own = {path: text for path, text in given["students"].items() if path.rpartition("/")[2] not in provided}
        files = own | provided
        self.names = list(given["names"])
        self.driver = f"<course>/{driver[0]}" if driver else ""
        self.texts = files | ({self.driver: driver[1]} if driver else {})
        self.course_files = [*provided, *filter(None, [self.driver])]
        self.shares_state = False
        self.entry = parsing.choose_entry(own, given["main"], next(iter(self.names), None))
        self.was_notebook = notebooks.was_notebook(own[self.entry])
        self._parsed: dict[str, parsing.Parsed] = {}
        folders = self.entry.split("/")[:-1]
        # The entry's own folder first, as when Python runs a script, and then each folder above it.
        self._roots = ["".join(f"{name}/" for name in folders[:depth]) for depth in range(len(folders), -1, -1)]
        self._modules = {path[:-3]: path for path in files if path.lower().endswith(".py")}
        self._folders = {path[: end + 1] for path in files for end, letter in enumerate(path) if letter == "/"}
        stem = self.entry.rpartition("/")[2].rpartition(".")[0]
        usable = stem.isidentifier() and not stem.startswith("__") and stem not in sys.modules
        self.entry_name = stem if usable else "solution"
        if stem in sys.modules:
            self._modules.pop(self.entry[:-3], None)
        beside = {
            path[len(self._roots[0]) :].removesuffix("/__init__")
            for path in self._modules
            if path.startswith(self._roots[0])
        }
        self.shadowing = {name for name in beside - _NEVER_SHADOWED if name in sys.modules}

    def parsed(self, path: str) -> parsing.Parsed:
        if path not in self._parsed:
            text, nodes, errors = parsing.parse(path, self.texts[path])
            with parsing.guarded_prints(nodes * (self.guards_prints and path not in self.course_files), text):
                statements = parsing.compile_each(path, nodes, may_await=notebooks.is_notebook(text))
            self._parsed[path] = parsing.Parsed(text, statements, errors)
            self.shares_state |= sharing.shares_state([each.code for each in self._parsed[path].statements])
        return self._parsed[path]

    def students_parsed(self) -> list[tuple[str, parsing.Parsed]]:
        return [(path, parsed) for path, parsed in self._parsed.items() if path not in self.course_files]

    def compile_imported(self) -> None:
        """Now, so that the first case to import a file costs no more than the next."""
        if len(self._modules) > 1:
            imports = parsing.import_lines(self.texts.values())
            for stem, path in self._modules.items():
                if stem.removesuffix("/__init__").rpartition("/")[2] in imports:
                    with suppress(SyntaxError):
                        self.parsed(path)

    @cached_property
    def demos(self) -> set[int]:
        return parsing.demos(self.parsed(self.entry).statements, self.names)

    @cached_property
    def counters(self) -> dict[str, ast.expr]:
        return parsing.counters(self.parsed(self.entry).statements)

    def locate(self, name: str) -> tuple[str | None, bool] | None:
        """The file of a module, which a bare folder lacks, and whether it is a package."""
        if name == _PACKAGE:
            return None, True
        if name.partition(".")[0] in _NEVER_SHADOWED:
            return None
        stems = [root + name.removeprefix(f"{_PACKAGE}.").replace(".", "/") for root in self._roots]
        for stem in stems:
            if path := self._modules.get(f"{stem}/__init__"):
                return path, True
            if path := self._modules.get(stem):
                return path, False
        return (None, True) if any(f"{stem}/" in self._folders for stem in stems) else None


def _run(statement: parsing.Statement, module: ModuleType) -> None:
    if awaiting := eval(statement.code, vars(module)):  # A notebook may `await` at its top level.
        sys.modules["asyncio"].run(awaiting)


class Loader:
    """The importer for one case. Use it in a `with` block, which leaves nothing behind."""

    def __init__(
        self,
        source: Source,
        skipped: set[tuple[str | None, int]],
        on_statement: Callable[[Place | None], None],
        on_failure: Callable[[str, int, BaseException], None],
    ) -> None:
        self.source = source
        self.edited: dict[str, list[parsing.Statement]] = {}
        self.lost: dict[str, BaseException] = {}
        """For each name that a failed statement would have defined, the reason why it failed."""
        self._skipped = skipped
        self._on_statement = on_statement
        self._on_failure = on_failure
        self._place: Place | None = None
        self._loaded: list[ModuleType] = []
        self._names: list[str] = []

    @property
    def entry_statements(self) -> list[parsing.Statement]:
        return self.statements(self.source.entry)

    def statements(self, path: str) -> list[parsing.Statement]:
        return self.edited.get(path) or self.source.parsed(path).statements

    def __enter__(self) -> "Loader":
        self._shadowed = {name: sys.modules.pop(name) for name in self.source.shadowing}
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        for name in self._names:
            sys.modules.pop(name, None)
        sys.modules.update(self._shadowed)
        for module in self._loaded:
            vars(module).clear()  # Frees the case's memory now, and not at some later collection.

    def load_driver(self, path: str) -> dict[str, Any]:
        """Unlike a student's, none of its statements may fail."""
        module = sys.modules[_DRIVER] = module_from_spec(self._spec(_DRIVER, path, package=False))
        self._loaded.append(module)
        for statement in self.source.parsed(path).statements:
            exec(statement.code, vars(module))
        return vars(module)

    def load_entry(self, without_demos: bool) -> ModuleType:
        if without_demos:
            self._skipped |= {(self.source.entry, number) for number in self.source.demos}
        module = self._entry_module(self.source.entry_name)
        self.exec_module(module)
        for name, start in self.source.counters.items():
            vars(module).setdefault(name, ast.literal_eval(start))
        return module

    def run_as_main(self) -> None:
        """Here the top level is the answer, so only an import that fails is passed over."""
        self._shadowed.setdefault("__main__", sys.modules["__main__"])
        path, module = self.source.entry, self._entry_module("__main__")
        for error in self.source.parsed(path).broken_cells:
            self._fail(path, error.lineno or 1, error, {"*"})
        self._loaded.append(module)
        setattr(module, STUDENT_MARK, path)
        for statement in self.entry_statements:
            if isinstance(statement.node, ast.Import | ast.ImportFrom):
                self._execute(path, statement, module)
            else:
                _run(statement, module)

    def is_students(self, thing: object) -> bool:
        """Whether it is one of their modules or classes, or an instance of one."""
        kind = thing if isinstance(thing, type) else type(thing)
        return hasattr(thing if isinstance(thing, ModuleType) else sys.modules.get(kind.__module__), STUDENT_MARK)

    def _entry_module(self, name: str) -> ModuleType:
        module = module_from_spec(self._spec(name, self.source.entry, package=False))
        module.__package__ = _PACKAGE  # So that `from . import helper` works too.
        sys.modules[module.__name__] = module
        if self.source.was_notebook:
            vars(module).update(notebooks.names())
        return module

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        found = self.source.locate(name)
        return self._spec(name, *found) if found else None

    def _spec(self, name: str, path: str | None, package: bool) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=path, is_package=package)  # type: ignore[arg-type]
        spec.has_location = path is not None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        self._names.append(spec.name)

    def get_source(self, name: str) -> str | None:
        return self.source.texts.get(getattr(sys.modules.get(name), "__file__", ""))

    def exec_module(self, module: ModuleType) -> None:
        if not (path := getattr(module, "__file__", None)):
            return
        for error in self.source.parsed(path).broken_cells:
            self._fail(path, error.lineno or 1, error, {"*"})
        self._loaded.append(module)
        if path not in self.source.course_files:
            setattr(module, STUDENT_MARK, path)
        outer = self._place
        for number, statement in enumerate(self.statements(path)):
            if (path, number) not in self._skipped:
                if path not in self.source.course_files:
                    self._move_to((path, number, statement.node.lineno))
                self._execute(path, statement, module)
        self._move_to(outer)

    def _move_to(self, place: Place | None) -> None:
        self._place = place
        self._on_statement(place)

    def _execute(self, path: str, statement: parsing.Statement, module: ModuleType) -> None:
        try:
            _run(statement, module)
        except MemoryError:
            raise  # What it hoarded would starve the function: the host starts again without this statement.
        except BaseException as error:
            self._fail(path, statement.node.lineno, self.root_cause(error), parsing.bound_names(statement.node))

    def _fail(self, path: str, line: int, error: BaseException, names: set[str]) -> None:
        if not any(error is earlier for earlier in self.lost.values()):
            self._on_failure(path, line, error)
        self.lost.update(dict.fromkeys(names, error))

    def root_cause(self, error: BaseException) -> BaseException:
        """A name is often missing only because the statement that defines it failed."""
        name = None
        if isinstance(error, NameError) or (isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)):
            name = error.name
        elif isinstance(error, ImportError):
            name = getattr(error, "name_from", None)
        return (self.why_missing(name) if name else None) or error

    def why_missing(self, name: str) -> BaseException | None:
        # A failed `import *` or a broken cell might have defined anything. Only bad syntax is worth blaming so.
        broken = self.lost.get("*")
        return self.lost.get(name) or (broken if isinstance(broken, SyntaxError) else None)
