"""Whatever a guest sends, the decoder either refuses it or hands on something bounded and harmless."""

import json
import random
from functools import partial

import pytest

from grader.core import trace
from grader.core.program import Ending
from grader.core.words import Stop
from grader.languages.python.decoder import HOSTS_OWN, End, Malformed
from grader.languages.python.records import RecordDecoder

decoder = RecordDecoder({"solution.py": "\n\n"}, {"course/d.py": ""})
decode = partial(decoder.decode, alphabet=trace.alphabet(3, 4))
NASTY = "\x1b[2J\x07\0\ud800" + "x" * 30_000
PLACE = ["solution.py", 1]
ERROR = {"stop": "exception", "subject": NASTY, "detail": NASTY, "place": PLACE}
ENDING = {
    **ERROR,
    **dict.fromkeys(("printed", "first_other_line", "near_miss"), NASTY),
    "written": 5,
    "total": [7.0, 3],
    "course_error": [["course/d.py", 1], True],
    "skipped": [ERROR],
    "shares_state": True,
}
RECORD = {
    "printed": NASTY,
    "needed": NASTY,
    "calls": [[-1, 0, 1, "solution.py", NASTY, [NASTY]]],
    "steps": [[0, 1]],
    "last": [0, 1],
    "clue": ["parity", PLACE, NASTY, NASTY],
    "recursions": [[PLACE, PLACE, 1, 1, 1, 1, 1, 1]],
    "loop": PLACE,
    "lines": [PLACE],
}
OUTLINE = {
    "functions": [[NASTY, PLACE, NASTY, [NASTY], [NASTY], True, False, True, 0]],
    "statements": [["move", PLACE, 0, -1, 0]],
    "last_lines": [1],
}
HONEST = [
    {"end": ENDING},
    {"statement": [0, PLACE]},
    {"record": RECORD},
    {"outline": OUTLINE},
    {"edits": [["parity", PLACE, [[0, 1, "x"]], True]]},
]
ODD = [None, True, -2, 0, 1, 7, 2**70, 0.5, "", NASTY, "solution.py", "/etc/passwd", "fuel", "memory", [], {}, PLACE]


def spoilt(chance, value):
    """With one part replaced or left out."""
    if not (isinstance(value, dict | list) and value) or chance.random() < 0.1:
        return chance.choice(ODD)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if chance.random() < 0.25:
        del copy[key]
    else:
        copy[key] = spoilt(chance, copy[key])
    return copy


def atoms_in(value):
    if not isinstance(value, tuple | frozenset):
        return [value]
    assert getattr(value, "file", "d.py") in ("solution.py", "d.py")
    # An edit's patches only go back to the guest.
    return [atom for part in value if part is not getattr(value, "patches", 0) for atom in atoms_in(part)]


def test_a_message_is_refused_or_harmless():
    chance = random.Random(0)
    decoded = []
    for _ in range(2000):
        try:
            decoded.append(decode(" 2\n" + json.dumps(spoilt(chance, chance.choice(HONEST))))[1])
        except Malformed:
            continue
    assert 300 < len(decoded) < 1500
    assert not any(note.ending.stop in HOSTS_OWN for note in decoded if isinstance(note, End))
    for atom in atoms_in(tuple(decoded)):
        if isinstance(atom, str):
            assert len(atom) < 2100
            assert not {"\x1b", "\x07", "\0", "\ud800"} & set(atom)
        else:
            assert atom is None or (isinstance(atom, int | float) and abs(atom) <= 10**50)


@pytest.mark.parametrize("note", HONEST, ids=lambda note: next(iter(note)))
def test_each_honest_note_is_taken(note):
    assert decode("\n" + json.dumps(note))[1]


def test_an_honest_message_is_understood():
    assert decode(' 2\n{"end": {}}') == (trace.pop(0) + trace.push(2, 1), End(Ending(Stop.RETURNED)))


@pytest.mark.parametrize(
    "message",
    [
        *("#", " " * (2**20 + 1), "\n", "\n{}", '\n{"end": {}, "statement": null}', "\n" + "[" * 10**5),
        *("\n" + "9" * 10**5, '\n{"record": {"steps": [[0, 1]]}}'),
        '\n{"record": {"calls": [[0, 1, 1, "solution.py", "", []]]}}',
    ],
    ids=range(9),
)
def test_a_malformed_message_is_refused(message):
    with pytest.raises(Malformed):
        decode(message)
