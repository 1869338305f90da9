"""Whatever a guest sends, the decoder either refuses it or hands on something bounded and harmless."""

import json
import random
from functools import partial

import pytest

from grader.core import trace
from grader.core.program import Ending
from grader.core.words import Stop
from grader.languages.python.decoder import Decoder, Malformed

decode = partial(Decoder({"solution.py": ""}).decode, alphabet=trace.alphabet(3, 4))
NASTY = "\x1b[2J\x07\0\ud800" + "x" * 30_000
FRAMES = [["solution.py", 1, NASTY, 0]]
ENDING = {
    **dict.fromkeys(("subject", "detail", "printed", "parameters", "needed"), NASTY),
    "stop": "exception",
    "cause": "parity",
    "frames": FRAMES,
    "written": 5,
    "entry": "solution.py",
    "candidates": ["solution.py"],
    "definition": FRAMES,
    "shares_state": True,
    "needed_from_main": False,
}
SEEN = {"frames": FRAMES, "printed": NASTY, "calls": [[-1, 0, "solution.py", NASTY]], "steps": [[0, 1]]}
SURVEY = {"edits": [[True, "parity", "solution.py", 1, [[0, 1, "x"]]]], "moves": [["solution.py", 1, "leaves", 1]]}
HONEST = [
    {"survey": SURVEY},
    {"end": ENDING},
    {"warning": ENDING},
    {"seen": SEEN},
    {"statement": ["solution.py", 0, 1]},
    {"calling": True},
]
ODD = [None, True, -2, 0, 1, 7, 2**70, 0.5, "", NASTY, "solution.py", "/etc/passwd", "fuel", "memory", [], {}, FRAMES]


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
    parts = value if isinstance(value, tuple) else vars(value).values() if hasattr(value, "file") else None
    return [value] if parts is None else [atom for part in parts for atom in atoms_in(part)]


def test_a_message_is_refused_or_harmless():
    chance = random.Random(0)
    decoded = []
    for _ in range(2000):
        try:
            decoded.append(decode(" 2\n" + json.dumps(spoilt(chance, chance.choice(HONEST))))[1])
        except Malformed:
            continue
    assert 300 < len(decoded) < 1500
    for atom in atoms_in(tuple(decoded)):
        if isinstance(atom, str):
            assert len(atom) < 2100
            assert not {"\x1b", "\x07", "\0", "\ud800"} & set(atom)
            assert not (isinstance(atom, Stop) and atom in HOSTS_OWN)
        else:
            assert atom is None or (isinstance(atom, int) and -1 <= atom <= 2**53)
    files = {frame.file for note in decoded for frame in (*getattr(note, "frames", ()), *getattr(note, "calls", ()))}
    assert files == {"solution.py"}


def test_an_honest_message_is_understood():
    assert decode(' 2\n{"end": {}}') == (trace.pop(0) + trace.push(2, 1), Ending(Stop.RETURNED))


@pytest.mark.parametrize(
    "message",
    [
        *("#", " " * (2**20 + 1), "\n", "\n{}", '\n{"end": {}, "statement": null}', "\n" + "[" * 10**5),
        *("\n" + "9" * 10**5, '\n{"seen": {"calls": [[0, 1, "solution.py", ""]]}}', '\n{"seen": {"steps": [[0, 1]]}}'),
    ],
    ids=range(9),
)
def test_a_malformed_message_is_refused(message):
    with pytest.raises(Malformed):
        decode(message)
