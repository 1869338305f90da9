"""A submission's files as the compiler sees them: where each lies, which are compiled, and which is called."""

import posixpath
import re
from collections.abc import Mapping

from grader.common.text import listed
from grader.core.program import Ending
from grader.core.words import Code, Stop
from grader.exercise.languages import is_header
from grader.exercise.model import Exercise
from grader.languages.cpp.failures import Broken
from grader.languages.entry import entry_candidates
from grader.submission.model import Refused

ALIASES = "/alias/in/here"
"""The last folder on the search path. It is deep, to leave room for an include that begins with `../`."""
_HOME = "/student/"
_MOST_UNITS = 20
_INCLUDES = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]{1,200})[">]').findall


def path_of(name: str) -> str:
    return posixpath.normpath(_HOME + re.sub(r'["\\:]|\.\./', "_", name))


def aliases(texts: Mapping[str, str]) -> dict[str, bytes]:
    """Files that let an include be found by name alone, in any letter case, as on Windows or with a search path."""
    by_name = {_bare(name): path_of(name) for name in texts}
    found = {name: by_name.get(_bare(name)) for text in texts.values() for name in _INCLUDES(text)}
    return {
        posixpath.normpath(f"{ALIASES}/{name}"): f'#include "{path}"\n'.encode() for name, path in found.items() if path
    }


def units(own: Mapping[str, str], provided: Mapping[str, str], exercise: Exercise) -> list[str]:
    """The files to compile, beginning with the one that is called. Raises Broken or Refused."""
    texts = {**own, **provided}
    included = {_bare(name) for text in texts.values() for name in _INCLUDES(text)}
    outer = [name for name in texts if _bare(name) not in included]
    found = [name for name in outer if not is_header(name)] or outer or list(texts)
    candidates = [name for name in own if name in found] or found
    entry = _entry({name: texts[name] for name in candidates}, own, exercise)
    if len(found) > _MOST_UNITS:
        raise Refused(Code.SOURCE_LIMIT, f"There are {len(found):,} files to compile; the limit is {_MOST_UNITS}.")
    return [entry, *(name for name in found if name != entry)]


def _entry(candidates: dict[str, str], own: Mapping[str, str], exercise: Exercise) -> str:
    answers = {name: text for name, text in candidates.items() if exercise.seems_answered_in(text)}
    if answers:
        found = entry_candidates(answers, exercise.task.file, list)
        if len(found) > 1:
            raise Broken(Ending(Stop.SEVERAL_FILES, listed(found)))
        return found[0]
    # The answer may be in a header, and then any file that includes that will do.
    headers = {_bare(name) for name, text in own.items() if exercise.seems_answered_in(text)}
    including = [name for name, text in candidates.items() if headers.intersection(map(_bare, _INCLUDES(text)))]
    return (including or entry_candidates(candidates, exercise.task.file, list))[0]


def _bare(name: str) -> str:
    return re.split(r"[/\\]", name)[-1].casefold()
