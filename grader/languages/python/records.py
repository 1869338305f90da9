"""Decodes the notes that an inspector asks for. Like all that a guest sends, they may be forged."""

from typing import Any, NamedTuple

from grader.core.program import Ending, Place
from grader.core.words import Cause, Stop
from grader.languages.calls import Call, Moment
from grader.languages.inspector import (
    Clue,
    Edit,
    Function,
    Outline,
    Parameter,
    Record,
    Recursion,
    Statement,
    StatementKind,
)
from grader.languages.python.decoder import Decoder, of_type, output, sequence, text, whole
from grader.languages.python.protocol import Note

_MOST_ROWS = 20_000
_MOST_NAMES = 300


class Seen(NamedTuple):
    """A record as the guest knows it so far."""

    record: Record
    lines: frozenset[Place]
    """Those that ran."""
    is_final: bool


class Outlined(NamedTuple):
    outline: Outline
    last_lines: tuple[int, ...]
    """For each statement, the last line of it that is not in a statement under it."""


class Edits(NamedTuple):
    edits: tuple[Edit, ...]


class RecordDecoder(Decoder):
    def note(self, kind: Note, body: Any) -> object:
        match kind:
            case Note.RECORD:
                return self._seen(of_type(dict, body))
            case Note.OUTLINE:
                return self._outlined(of_type(dict, body))
            case Note.EDITS:
                return Edits(tuple(self._edit(*row) for row in _rows(body)))
        return super().note(kind, body)

    def _seen(self, body: dict[str, Any]) -> Seen:
        calls: list[Call] = []
        for caller, line, depth, file, function, arguments in _rows(body.get("calls", [])):
            # A caller comes before its callee, so a chain of them always ends.
            caller = whole(caller, -1, len(calls) - 1)
            calls.append(Call(caller, whole(line), whole(depth), self.file(file), text(function), _texts(arguments)))

        def moment(row: object) -> Moment:
            call, line = of_type(list, row)
            return Moment(whole(call, -1, len(calls) - 1), whole(line))

        record = Record(
            Ending(Stop.DISMISSED, output=output(body)),
            calls=tuple(calls),
            steps=tuple(map(moment, _rows(body.get("steps", [])))),
            last=moment(body.get("last", [-1, 0])),
            clue=self._clue(*of_type(list, body["clue"])) if body.get("clue") else None,
            needed=text(body.get("needed", "")),
            recursions=tuple(self._recursion(*row) for row in _rows(body.get("recursions", []))),
            loop=self._place_if_any(body.get("loop")),
            library=self._place_if_any(body.get("library")),
        )
        lines = frozenset(map(self.place, _rows(body.get("lines", []))))
        return Seen(record, lines, of_type(bool, body.get("is_final", True)))

    def _clue(self, cause: object, place: object, subject: object, detail: object) -> Clue:
        return Clue(Cause(of_type(str, cause)), self._place_if_any(place), text(subject), text(detail))

    def _recursion(self, function: object, place: object, *counts: object) -> Recursion:
        return Recursion(self.place(function), self.place(place), *map(whole, counts))

    def _outlined(self, body: dict[str, Any]) -> Outlined:
        functions = tuple(self._function(*row) for row in _rows(body["functions"]))
        statements: list[Statement] = []
        for kind, place, function, guard, block in _rows(body["statements"]):
            function, guard = whole(function, 0, len(functions) - 1), whole(guard, -1, len(statements) - 1)
            kind = StatementKind(of_type(str, kind))
            statements.append(Statement(kind, self.place(place), function, guard, whole(block)))
        last_lines = sequence(body["last_lines"], _MOST_ROWS)
        pairs = zip(statements, last_lines, strict=True)
        last_lines = [self.place([statement.place.file, line]).line for statement, line in pairs]
        return Outlined(Outline(functions, tuple(statements)), tuple(last_lines))

    def _function(
        self, name: object, place: object, owner: object, parameters: object, mentions: object, *rest: object
    ) -> Function:
        has_condition, is_class, is_reachable, replaced_on = rest
        return Function(
            text(name),
            self.place(place),
            text(owner),
            tuple(Parameter(each, each) for each in _texts(parameters)),
            frozenset(_texts(mentions)),
            of_type(bool, has_condition),
            of_type(bool, is_class),
            of_type(bool, is_reachable),
            whole(replaced_on),
        )

    def _edit(self, cause: object, place: object, patches: object, is_reached: object) -> Edit:
        # A patch's text goes back to the guest, and is never shown.
        checked = tuple((whole(start), whole(end), of_type(str, new)) for start, end, new in _rows(patches))
        return Edit(Cause(of_type(str, cause)), self.place(place), checked, of_type(bool, is_reached))

    def _place_if_any(self, row: object) -> Place | None:
        return None if row is None else self.place(row)


def _rows(value: object) -> list[list[Any]]:
    return [of_type(list, row) for row in sequence(value, _MOST_ROWS)]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(text, sequence(value, _MOST_NAMES)))
