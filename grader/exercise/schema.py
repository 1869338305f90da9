"""Holds one exercise file to the JSON Schema, and puts its mistakes into words."""

import json
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError

from grader.common.text import shorten
from grader.exercise.model import Key

FORMAT_VERSION = 1
SCHEMA = Path(__file__).parent.parent / "schemas" / "exercise.json"
_KINDS = {
    "object": "`key: value` lines",
    "array": "a list like [a, b]",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


class Mistake(NamedTuple):
    is_omission: bool
    key: Key
    advice: str


@cache
def _schema() -> Any:
    return json.loads(SCHEMA.read_bytes())


def types_at(key: Key) -> list[str]:
    """What may stand at this key, in the schema's order. Nothing, for a key that it does not know."""
    schema = _schema()
    for part in key:
        if isinstance(part, int):
            schema = schema.get("items") or {}
        else:
            schema = schema.get("properties", {}).get(part) or schema.get("additionalProperties") or {}
        while "$ref" in schema:
            schema = _schema()["$defs"][schema["$ref"].rpartition("/")[2]]
    types = schema.get("type", ["string"] if "enum" in schema else [])
    return [types] if isinstance(types, str) else types


def mistakes(data: dict[str, Any]) -> list[Mistake]:
    version = data.get("schema_version", FORMAT_VERSION)
    if version != FORMAT_VERSION or type(version) is not int:
        advice = (
            f"this grader reads format {FORMAT_VERSION}, not {version!r}; upgrade it, or write {FORMAT_VERSION} here"
        )
        return [Mistake(False, ("schema_version",), advice)]
    validator = Draft202012Validator(_schema())
    return [Mistake(error.validator == "required", *_explain(error)) for error in validator.iter_errors(data)]


def _explain(error: ValidationError) -> tuple[Key, str]:
    key: Key = tuple(error.absolute_path)
    schema: Any = error.schema
    wanted: Any = error.validator_value
    value: Any = error.instance
    found = "nothing" if value is None else shorten(json.dumps(value, ensure_ascii=False, default=str), 60)
    match error.validator:
        case "additionalProperties":
            unknown = next(name for name in value if name not in schema["properties"])
            return (*key, unknown), f"unknown key; {_alternatives(unknown, list(schema['properties']))}"
        case "enum" if "propertyNames" in error.schema_path:
            return (*key, value), f"unknown code or cause; {_alternatives(value, wanted)}"
        case "enum":
            return key, f"{found} is not allowed; {_alternatives(str(value), wanted)}"
        case "required":
            missing = next(name for name in wanted if name not in value)
            return key, f"add the key `{missing}`" + (f": {FORMAT_VERSION}" if missing == "schema_version" else "")
        case "type":
            kinds = " or ".join(_KINDS[kind] for kind in ([wanted] if isinstance(wanted, str) else wanted))
            return key, f"found {found}; write {kinds}"
        case "minimum" | "maximum":
            return (
                key,
                f"found {found}; write at {'least' if error.validator == 'minimum' else 'most'} {wanted}",
            )
        case "minItems" | "minProperties" | "minLength":
            return key, f"found {found}; give at least {wanted}"
        case "maxItems" | "maxProperties" | "maxLength":
            return (
                key,
                f"found {len(value)} {'characters' if isinstance(value, str) else 'entries'}; give at most {wanted}",
            )
        case "uniqueItems":
            return key, f"found {found}; give each only once"
    return key, f"found {found}; {schema.get('description', error.message)}"


def _alternatives(written: str, allowed: list[str]) -> str:
    close = get_close_matches(written.lower(), allowed, 1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(allowed)}"
