"""Parses the YAML of one exercise file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from grader.exercise.model import Key
from grader.exercise.places import Places, fault_at

_DEEPEST = 8
_WHOLE = r"[-+]?[0-9](_?[0-9]){0,100}"
_DECIMAL = r"[-+]?([0-9]{1,100}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?"

TypesAt = Callable[[Key], list[str]]


def parse(content: bytes, path: Path, places: Places, types_at: TypesAt) -> dict[str, Any]:
    """Fills in `places` too. `types_at` gives the schema's types for a key, which decide what a bare word is."""
    try:
        loader = _Loader(content, path, places, types_at)
        root = loader.get_single_node()
        data = loader.value(root, ()) if root else None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        advice = (
            "indent with spaces, not tabs"
            if "'\\t'" in str(error.problem)
            else "check the indentation and brackets, and quote any text that has `: ` in it"
        )
        raise fault_at(
            path, mark.line + 1 if mark else 1, f"this is not valid YAML ({error.problem}); {advice}"
        ) from None
    except yaml.reader.ReaderError as error:
        raise fault_at(
            path, content[: error.position].count(b"\n") + 1, "this is not UTF-8 text; save it as UTF-8"
        ) from None
    if not isinstance(data, dict):
        raise fault_at(path, 1, "an exercise is a list of `key: value` lines; `grader new` writes one to start from")
    return data


class _Loader(yaml.SafeLoader):
    """Refuses what YAML would let by in silence: a repeated key, an alias, 010 for 8, 1:30 for 90."""

    def __init__(self, content: bytes, path: Path, places: Places, types_at: TypesAt) -> None:
        super().__init__(content)
        self._path = path
        self._places = places
        self._types_at = types_at
        self._depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        line = self.peek_event().start_mark.line + 1  # type: ignore[no-untyped-call]
        if self.check_event(yaml.AliasEvent):
            raise fault_at(self._path, line, "aliases are not supported; write the value out, or use `extends`")
        if self._depth == _DEEPEST:
            raise fault_at(self._path, line, "this is nested more deeply than any setting; remove some brackets")
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def _is_bare(self, node: Any) -> bool:
        """Written with no quotes and no tag, so that YAML has only guessed its type."""
        guess = self.resolve(yaml.ScalarNode, node.value, (True, False))
        return bool(node.value and not node.style and node.tag == guess)

    def value(self, node: yaml.Node, key: Key) -> Any:
        path, places = self._path, self._places
        line = node.start_mark.line + 1
        places.setdefault(key, (path, line))
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*key, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            mapping = {}
            for name_node, item in node.value:
                name, line = str(name_node.value), name_node.start_mark.line + 1
                inner = (*key, name)
                if name in mapping:
                    raise fault_at(path, line, f"{name!r} is also given on line {places[inner][1]}; keep one")
                places[inner] = (path, line)
                mapping[name] = self.value(item, inner)
            return mapping
        if self._is_bare(node) and (typed := _typed(node.value, self._types_at(key))) is not None:
            return typed
        try:
            if node.tag.endswith(":int"):
                return int(node.value, 10)
            if node.tag.endswith(":float"):
                return number if abs(number := float(node.value)) < 1e300 else node.value
            if node.tag.endswith(":timestamp"):
                return node.value
            return self.construct_object(node)
        except (ValueError, KeyError):
            return node.value


def _typed(word: str, types: list[str]) -> str | float | None:
    """None leaves it to YAML. Where both text and a number will do, the first of the types says what 007 is."""
    takes_number = "integer" in types or "number" in types
    prefers_text = types[:1] == ["string"]
    if takes_number and re.fullmatch(_WHOLE, word):
        return word if prefers_text and re.fullmatch("0[0-9]+", word) else int(word)
    if takes_number and not prefers_text and re.fullmatch(_DECIMAL, word):
        number = float(word)
        return int(number) if "integer" in types and "e" in word.lower() and number.is_integer() else number
    return word if "string" in types else None
