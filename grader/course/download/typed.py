"""Recovers code that was typed or pasted into a site's text box, which the site hands over as HTML."""

import re
from html.parser import HTMLParser
from textwrap import dedent

from grader.exercise.languages import Language

STEM = "typed-text"
MOST_BYTES = 2 * 2**20
_BLOCKS = {"p", "div", "li", "tr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"title", "script", "style"}
_FUNCTION = re.compile(r"(?m)^[ \t]*def[ \t]+\w+[ \t]*\(")
_FIRST_CODE = re.compile(r"(?m)^[ \t]*(?:def \w|class \w+[:(]|import \w|from [\w.]+ import |@\w|#|\w+ *= *\S|\"\"\")")
_CPP_FUNCTION = re.compile(r"\b(?:void|int)\s+\w+\s*\([^(){};]{0,500}\)\s*\{")
_FIRST_CPP = re.compile(r"(?m)^[ \t]*(?:#|//|/\*|(?:using|void|int|static|const|class|struct|template|typedef)\b)")


def code_in(text: str, language: Language) -> str | None:
    """The code in a page or in plain text, without the heading or greeting above it. None for mere prose."""
    function, first = (_CPP_FUNCTION, _FIRST_CPP) if language.is_compiled else (_FUNCTION, _FIRST_CODE)
    if re.search(r"(?i)<(p|pre|div|br|body)[ />]", text):
        page = _Page()
        page.feed(text)
        page.close()
        blocks = "".join(page.preformatted)
        text = blocks if function.search(blocks) else "".join(page.text)
    text = text.replace("\xa0", " ").replace("\r\n", "\n")
    start = first.search(text)
    return dedent(text[start.start() :]).rstrip() + "\n" if start and function.search(text) else None


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.preformatted: list[str] = []
        self._in_pre = self._unseen = False
        self._at_line_start = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or (tag in _BLOCKS and not self._at_line_start):
            self._add("\n")
        self._in_pre |= tag == "pre"
        self._unseen |= tag in _UNSEEN
        # An editor's indent button moves a paragraph by 30 or 40 pixels.
        if indent := re.search(r"(?:padding|margin)-left: *(\d{1,3})px", dict(attrs).get("style") or ""):
            self._add(" " * (int(indent[1]) // 10))

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS and not self._at_line_start:
            self._add("\n")
        self._in_pre &= tag != "pre"
        self._unseen &= tag not in _UNSEEN

    def handle_data(self, data: str) -> None:
        if self._at_line_start and not self._in_pre:
            data = data.lstrip("\r\n") if data.strip(" \t\r\n") or "\n" not in data else ""  # The page's own layout.
        if data and not self._unseen:
            self._add(data)

    def _add(self, text: str) -> None:
        self.text.append(text)
        if self._in_pre:
            self.preformatted.append(text)
        self._at_line_start = text.endswith("\n")
