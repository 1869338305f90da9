"""Whatever a guest sends, the decoder either refuses it or hands on something bounded and harmless."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import trace
from grader.sandbox.messages import Decoder, Ending, Malformed

DECODER = Decoder({"solution.py": ""}, stacks=3, items=4)
FIELDS = "code subject detail cause frames printed written entry parameters candidates repair calls steps last".split()  # noqa: SIM905

words = st.sampled_from(["solution.py", "exception", "parity", "grader-error", "\x1b[2J\ud800", "x" * 5000])
atoms = st.none() | st.booleans() | st.integers(-2, 3) | st.integers() | st.floats() | words | st.text(max_size=5)
values = st.recursive(atoms, lambda inner: st.lists(inner, max_size=4), max_leaves=8)
rows = st.lists(st.permutations(["solution.py", 1, "\x07" * 999, 0]), max_size=10)
bodies = values | st.dictionaries(st.sampled_from(FIELDS), values | rows, max_size=3)
notes = st.dictionaries(
    st.sampled_from(["end", "warning", "at", "calling", "steps", "spin", "x"]), bodies, min_size=1, max_size=1
)


def strings_in(value):
    if isinstance(value, str):
        return [value]
    parts = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    return [text for part in parts for text in strings_in(part)]


@settings(max_examples=600)
@given(st.sampled_from(["", " 2", "zz\x00"]), notes.map(json.dumps) | st.text())
def test_a_message_is_refused_or_harmless(operations, note):
    try:
        operations, decoded = DECODER.decode(f"{operations}\n{note}")
    except Malformed:
        return
    assert set(operations) <= trace.alphabet(3, 4)
    for text in strings_in(decoded):
        assert len(text) < 20_000
        assert not {"\x1b", "\x07", "\0", "\ud800"} & set(text)


def test_an_honest_message_is_understood():
    assert DECODER.decode(' 2\n{"end": {}}') == (trace.pop(0) + trace.push(2, 1), Ending(None))


@pytest.mark.parametrize(
    "message",
    ["#", " " * (2**20 + 1), "\n", "\n{}", '\n{"end": {}, "at": null}', "\n" + "[" * 10**5, "\n" + "9" * 10**5],
    ids=range(7),
)
def test_a_malformed_message_is_refused(message):
    with pytest.raises(Malformed):
        DECODER.decode(message)
