"""Compares names and ids, which downloads and sheets do not spell alike."""

import re
import unicodedata

from grader.common.text import printable

# Letters that Unicode does not take for a plain letter with an accent.
PLAIN_LETTERS = dict(zip("łøđðħŧ\u0131", "loddhti", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th", "ß": "ss"}
_PLAIN = str.maketrans(PLAIN_LETTERS)
# Cyrillic letters that Unicode puts after the Russian ones, each as just after the letter that it follows.
_FOLLOWS = {0x491: 0x433, 0x452: 0x434, 0x454: 0x435, 0x455: 0x437, 0x456: 0x438, 0x458: 0x438}
_FOLLOWS |= {0x459: 0x43B, 0x45A: 0x43D, 0x45B: 0x442, 0x45F: 0x447}
_IN_ALPHABET = {letter: chr(before) + chr(letter) for letter, before in _FOLLOWS.items()}
_ABOUT_THE_WORK = re.compile(
    r"(hanoi|towers?|towers?ofhanoi|sort|stacks?|solutions?|solver?|main|src|source|code|python|py|labs?|hw|homework"
    r"|assign(ment)?|ex(ercise)?|project|task|problem|part|question|week|final|new|old|fixed|copy|draft|backup|version"
    r"|tests?|late|(re)?submissions?|downloads?|export|class|course|section|handin|repos?|work|report|writeup|notes"
    r"|readme|recursive|iterative|my|of|the|starter|template|attempt|untitled|master|files?|archive|try|first|second"
    r"|third|[aepqv]|)\d{0,2}|[a-z]"
)


def words(text: str) -> list[str]:
    """Without letter case, accents or punctuation."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f\u2019]", "", unicodedata.normalize("NFKD", text.casefold())).translate(_PLAIN)
    return re.sub(r"[\x00-/:-@\[-`{-\x7f]", " ", text.lower().replace("'", "")).split()


def order(name: str) -> list[str]:
    """Sorts as a register does: whatever the case, accents or punctuation, and with 9 before 10."""
    padded = (re.sub("[0-9]+", lambda digits: digits[0].zfill(20), word) for word in words(name))
    return [word.translate(_IN_ALPHABET) for word in padded]


def squeezed(text: str) -> str:
    return "".join(words(text))


def given_first(name: str) -> list[str]:
    """The words of "Park, Ada" as those of "Ada Park"."""
    family, _, given = name.partition(",")
    return words(f"{given} {family}")


def as_id(text: str) -> str:
    """Ids are text: 0042 is not 42. Brightspace puts # before them, and a spreadsheet may put .0 after."""
    plain = unicodedata.normalize("NFC", text).strip().removeprefix("#").casefold()
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain)


def is_about_the_work(word: str) -> bool:
    """Whether a word in a file's name says what the file is, and so not whose."""
    return bool(_ABOUT_THE_WORK.fullmatch(word))


def personal_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if not is_about_the_work(word))


def shown(name: str) -> str:
    return printable(unicodedata.normalize("NFC", name)[:200])
