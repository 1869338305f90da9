"""Parses the YAML of one exercise file."""

from pathlib import Path
from typing import Any

import yaml

from grader.exercise.model import Key
from grader.exercise.places import Places, fault_at

_MOST_BYTES = 256 * 2**10
_DEEPEST = 8


def parse(path: Path, places: Places) -> dict[str, Any]:
    """Fills in `places` too."""
    with path.open("rb") as stream:
        content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise fault_at(path, 1, f"an exercise file may have at most {_MOST_BYTES // 2**10} kB")
    try:
        loader = _Loader(content, path, places)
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

    def __init__(self, content: bytes, path: Path, places: Places) -> None:
        super().__init__(content)
        self._path = path
        self._places = places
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
