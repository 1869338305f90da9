"""A submission's files and the course's, compiled once for all cases."""

import ast
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from opcode import opmap
from types import FrameType

from grader.languages.entry import entry_candidates
from grader.languages.python.protocol import Files

from . import notebooks, parsing, sharing
from .syntax import FUNCTIONS, nested

PACKAGE = "_submission"
# Ordinary Python has these before it looks at any folder. The last is the starter's copy of our own stack.py.
_NEVER_SHADOWED = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat", "tracked_stack"}
_CALLS = {opmap[name] for name in ("CALL", "CALL_KW", "CALL_FUNCTION_EX")}
_IMPORT_LINES = re.compile(r"(?m)^[ \t]*(?:from|import) .*").findall


class NoEntry(Exception):
    """No one file holds the answer. The arguments are the files that do."""


class Source:
    def __init__(self, given: Files) -> None:
        provided, driver = given["provided"], given["driver"]
        self.own = {path: text for path, text in given["students"].items() if _file_name(path) not in provided}
        self.importable = self.own | provided
        self.texts = self.importable | dict([driver] if driver else [])
        self.driver = driver[0] if driver else ""
        self.course_files = [path for path in self.texts if path not in self.own]
        self.names = list(given["names"])
        self.function = given["function"]
        self.shares_state = False
        self._parsed: dict[str, parsing.Parsed] = {}

        candidates = entry_candidates(self.own, given["main"], partial(_answering, self.own, self.names))
        if len(candidates) != 1:
            raise NoEntry(*candidates)
        self.entry = candidates[0]
        self.was_notebook = notebooks.was_notebook(self.own[self.entry])
        self._find_modules()

    def _find_modules(self) -> None:
        folders = self.entry.split("/")[:-1]
        # The entry's own folder first, as when Python runs a script, and then each folder above it.
        self._roots = ["".join(f"{name}/" for name in folders[:depth]) for depth in range(len(folders), -1, -1)]
        self._modules = {path[:-3]: path for path in self.importable if path.lower().endswith(".py")}
        self._folders = {path[: end + 1] for path in self.importable for end in range(len(path)) if path[end] == "/"}
        stem = _stem(self.entry)
        is_usable = stem.isidentifier() and not stem.startswith("__") and stem not in sys.modules
        self.entry_name = stem if is_usable else "solution"
        if stem in sys.modules:
            self._modules.pop(self.entry[:-3], None)
        home = self._roots[0]
        beside = {path.removeprefix(home).removesuffix("/__init__") for path in self._modules if path.startswith(home)}
        self.shadowing = {name for name in beside - _NEVER_SHADOWED if name in sys.modules}

    def parsed(self, path: str) -> parsing.Parsed:
        if path not in self._parsed:
            text, nodes, errors = parsing.parse(path, self.texts[path])
            statements = parsing.compile_each(path, nodes, may_await=notebooks.is_notebook(text))
            self._parsed[path] = parsing.Parsed(text, statements, errors)
            is_own_module = lambda name: self.locate(name) is not None  # noqa: E731
            self.shares_state |= not sharing.is_harmless(statements, is_own_module)
        return self._parsed[path]

    def compile(self) -> None:
        """All that a run is likely to need. Raises SyntaxError for the course's files and the entry."""
        for path in (*self.course_files, self.entry):
            self.parsed(path)
        if len(self._modules) > 1:
            imported = _imported_words(self.texts.values())
            for stem, path in self._modules.items():
                if _file_name(stem.removesuffix("/__init__")) in imported:
                    with suppress(SyntaxError):  # It is raised again if the file is really imported.
                        self.parsed(path)

    def own_parsed(self) -> dict[str, parsing.Parsed]:
        return {path: parsed for path, parsed in self._parsed.items() if path in self.own}

    def has_demo(self) -> bool:
        """Whether the entry's top level calls anything, or asks how the file is being run."""
        if self.entry not in self._parsed:
            return False
        statements = self._parsed[self.entry].statements
        codes = [each.code for each in statements if not isinstance(each.node, (*FUNCTIONS, ast.ClassDef))]
        return any("__name__" in code.co_names or not _CALLS.isdisjoint(code.co_code[::2]) for code in nested(codes))

    def is_own_frame(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self.own

    def locate(self, name: str) -> tuple[str | None, bool] | None:
        """The file of a module, which a bare folder lacks, and whether it is a package."""
        if name == PACKAGE:
            return None, True
        if name.partition(".")[0] in _NEVER_SHADOWED:
            return None
        stems = [root + name.removeprefix(f"{PACKAGE}.").replace(".", "/") for root in self._roots]
        for stem in stems:
            if path := self._modules.get(f"{stem}/__init__"):
                return path, True
            if path := self._modules.get(stem):
                return path, False
        return (None, True) if any(f"{stem}/" in self._folders for stem in stems) else None


def _answering(files: dict[str, str], names: list[str], paths: list[str]) -> list[str]:
    if names:
        found = [path for path in paths if _defines(path, files[path], names[0])]
    else:
        # A script is what nothing else imports, and that reads its input if any does.
        imported = _imported_words(files.values())
        tops = [path for path in paths if _stem(path) not in imported]
        found = [path for path in tops if re.search(r"\b(input|stdin)\b", files[path])] or tops
    # A notebook beside a script is most often the draft that the script was exported from.
    return [path for path in found if not notebooks.is_notebook(files[path])] or found


def _defines(path: str, text: str, name: str) -> bool:
    if name not in text:
        return False
    try:
        _, nodes, errors = parsing.parse(path, text)
    except SyntaxError as error:
        nodes, errors = [], [error]
    if any(name in parsing.bound_names(node) and not _imports(node, name) for node in nodes):
        return True
    return bool(errors) and re.search(rf"^def\s+{name}\b", text, re.MULTILINE) is not None


def _imports(node: ast.stmt, name: str) -> bool:
    return any(isinstance(part, ast.alias) and name in parsing.bound_names(part) for part in ast.walk(node))


def _imported_words(texts: Iterable[str]) -> set[str]:
    lines = (line for text in texts for line in _IMPORT_LINES(text))
    return {word for line in lines for word in line.replace(".", " ").replace(",", " ").split()}


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _stem(path: str) -> str:
    return _file_name(path).rpartition(".")[0]
