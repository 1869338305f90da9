"""The languages: one record for each, with its suffixes and its sentences."""

from collections.abc import Iterable
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    title: str
    package: str
    """In grader/languages/."""
    suffixes: tuple[str, ...]
    header_suffixes: tuple[str, ...]
    """Of files that are code, but nobody's answer by themselves."""
    other_suffixes: tuple[str, ...]
    """Of another language's files, which may be part of a program in this one."""
    comment: str
    definition: str
    """A regular expression for text that seems to define NAME. It is used only to choose where to look."""
    whole_program: str
    """The same, for text that seems to be a script."""
    is_compiled: bool
    """Then it has no driver, no returned moves and only plain calls; and it needs a compiler, which a browser lacks."""

    # The rest are words for statements and feedback.
    file_kinds: str
    reader: str
    import_verb: str
    loops: str
    how_it_is_called: str
    stack_types: str
    stack_operations: str
    move: str

    def is_code(self, path: str) -> bool:
        return path.lower().endswith(self.suffixes + self.header_suffixes + self.other_suffixes)

    @property
    def default_file(self) -> str:
        return f"solution{self.suffixes[0]}"


PYTHON = Language(
    name="python",
    title="Python",
    package="python",
    suffixes=(".py", ".ipynb", ".py.txt"),
    header_suffixes=(),
    other_suffixes=(),
    comment="#",
    definition=r"\b(?:def|class)\s+NAME\b",
    whole_program=r"\b(?:print|stdout)\b",
    is_compiled=False,
    file_kinds="Python file or notebook",
    reader="Python",
    import_verb="import",
    loops="loops or comprehensions",
    how_it_is_called="The grader imports your file and calls {call}.",
    stack_types="",
    stack_operations=(
        "A stack offers push(x) or append(x), pop(), peek() or top(), is_empty(), size() and name. "
        "It can be read like a list whose top is at the end."
    ),
    move="{target}.push({source}.pop())",
)

_PARAMETERS_AND_BRACE = r"\s*\([^;{}]{0,500}\)[^;{}()]{0,100}\{"
CPP = Language(
    name="cpp",
    title="C++",
    package="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".cpp.txt"),
    header_suffixes=(".h", ".hpp", ".hh", ".hxx", ".tpp", ".ipp", ".inc", ".inl", ".tcc"),
    other_suffixes=(".c", ".c.txt"),
    comment="//",
    definition=r"\b(?:class|struct)\s+NAME\b[^;]|[\w>&*]\s+NAME" + _PARAMETERS_AND_BRACE,
    whole_program=r"\bmain" + _PARAMETERS_AND_BRACE,
    is_compiled=True,
    file_kinds="C++ file",
    reader="The compiler",
    import_verb="include",
    loops="loops",
    how_it_is_called="The grader compiles your code and calls {call}.",
    stack_types="Each stack is a std::stack<int>& or a std::vector<int>&.",
    stack_operations=(
        "Take each stack as std::stack<int>&, which offers push(x), pop(), top(), empty() and size(); "
        "or as std::vector<int>&, with push_back(x), pop_back() and back()."
    ),
    move="{target}.push({source}.top()); {source}.pop();",
)

C = CPP._replace(
    name="c",
    title="C",
    suffixes=CPP.other_suffixes,
    header_suffixes=(".h", ".inc"),
    other_suffixes=(),
    file_kinds="C file",
    stack_types="",
)

LANGUAGES = (PYTHON, CPP, C)
"""Among files of several, the earliest counts."""
BY_NAME = {language.name: language for language in LANGUAGES}


def language_of(path: str) -> Language | None:
    """None for a header, and for a file that is not code."""
    return next((language for language in LANGUAGES if path.lower().endswith(language.suffixes)), None)


def language_of_files(paths: Iterable[str]) -> Language:
    names = list(paths)
    used = set(map(language_of, names))
    return next((each for each in LANGUAGES if each in used), CPP if any(map(is_header, names)) else PYTHON)


def is_header(path: str) -> bool:
    return any(path.lower().endswith(language.header_suffixes) for language in LANGUAGES)
