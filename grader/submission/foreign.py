"""Names what a file is, when it is not in the language at all."""

import re

from grader.exercise.languages import Language

_BY_CONTENT = {
    b"%PDF-": "a PDF",
    rb"{\rtf": "Rich Text",
    b"\xd0\xcf\x11\xe0": "a Word or other Office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_IN_A_ZIP = {
    b"word/": "a Word document",
    b"opendocument": "a word processor's document",
    b"Index/Document": "a Pages document",
}
_LANGUAGES = {
    "Java": r"^[ \t]*(?:public |private )+(?:static |final )*(?:class|void)\b[^\n]*(?:\n\s*)?\{|^import java\.",
    "C or C++": r"^#include *[<\"]\w|^(?:void|int) \w+\([^\n]*\)\s*\{",
    "JavaScript": r"^function \w+ *\([^\n]*\)\s*\{",
    "a web page": r"\A\s*<(?:!doctype html|!DOCTYPE html|html)\b",
    "only a link": r"\A\s*(?:[\w ]{0,80}:\s+)?https?://\S+\s*\Z",
}
_PYTHON = re.compile(r"(?m)^[ \t]*def \w+ *\(.*:|\"\"\"|'''")


def kind_of_bytes(content: bytes) -> str | None:
    if content.startswith(b"PK\3\4"):
        return next((kind for mark, kind in _IN_A_ZIP.items() if mark in content), "a zip archive")
    return next((kind for mark, kind in _BY_CONTENT.items() if content.startswith(mark)), None)


def kind_of_text(text: str, language: Language) -> str | None:
    """Code may quote any other language in a string or a comment, so any sign of the right one wins."""
    patterns = _LANGUAGES
    if language.is_compiled:
        if re.search(r"(?m)^[ \t]*#[ \t]*include\b|\bstd\b|\b(stack|vector)<int>|\b(cout|printf)\b", text):
            return None
        patterns = {kind: each for kind, each in patterns.items() if kind != "C or C++"} | {
            "Python": r"^def \w+ *\(.*:"
        }
    elif _PYTHON.search(text):
        return None
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, text[:20_000], re.M)), None)
