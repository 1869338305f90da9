"""Which of a submission's objects go into its program."""

import re

from grader.languages.cpp.compiling import Compilation, Symbols
from grader.languages.cpp.sources import Sources

_ENTRY_POINTS = {"__grader_call", "main", "__main_argc_argv", "__main_void", "__original_main", "__own_main"}


def needed(
    objects: list[Compilation], symbols: list[Symbols], sources: Sources, *, is_script: bool
) -> list[Compilation]:
    """The first, and those that define what it uses. Raises Broken if it is not clear which of two is meant."""
    by_path = {each.unit.path: each for each in objects}
    symbols_of = dict(zip(by_path, symbols, strict=True))
    chosen = [objects[0].unit.path]
    for path in chosen:
        for name in sorted(symbols_of[path].used):
            defining = [each for each in by_path if name in symbols_of[each].defined]
            if not defining or set(defining) & set(chosen):
                continue
            rivals = [each for each in defining if name in symbols_of[each].sole] or defining[:1]
            chosen.append(sources.the_one(rivals, plain_name(name), lambda a, b: b in by_path[a].included))
    if is_script:
        chosen += [path for path in by_path if path not in chosen and _acts_by_itself(path, symbols_of)]
    return [by_path[path] for path in chosen]


def _acts_by_itself(path: str, symbols_of: dict[str, Symbols]) -> bool:
    """A global object may do something though nothing uses it. But a file that rivals another is left out."""
    own = symbols_of[path]
    has_global_object = any(name.startswith("_GLOBAL__") for name in own.kinds)
    return has_global_object and not any(own.sole & other.sole for other in symbols_of.values() if other is not own)


def defined_twice(objects: list[Compilation], symbols: list[Symbols]) -> tuple[str, Compilation, Compilation] | None:
    """Some name but `main` that two of them define. Most C compilers let a variable be."""
    first_to_define: dict[str, Compilation] = {}
    for compiled, each in zip(objects, symbols, strict=True):
        for name in sorted(each.sole_functions if compiled.unit.is_c else each.sole):
            if plain_name(name) not in _ENTRY_POINTS and first_to_define.setdefault(name, compiled) is not compiled:
                return plain_name(name), first_to_define[name], compiled
    return None


def has_function(symbols: Symbols, name: str) -> bool:
    """Whether the object defines one of that name, even for itself alone."""
    return any(kind != "U" and plain_name(each) == name for each, kind in symbols.kinds.items())


def plain_name(symbol: str) -> str:
    """Without its class or its parameters."""
    bare = re.sub(r"\(anonymous namespace\)|<.*>|\[abi:\w+\]", "", symbol).partition("(")[0]
    return re.split("::| ", bare)[-1]
