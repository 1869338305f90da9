"""What a program printed, made fit to show."""

import re

from grader.common.text import printable_lines, without_ci_commands
from grader.core.ending import Output
from grader.languages.printed import without_colour

KEPT_BYTES = 2000


def shown_output(printed: str, written: int) -> Output:
    if printed:
        plain = without_addresses(without_colour(printed[-KEPT_BYTES:]).replace("\r\n", "\n"))
        printed = without_ci_commands("\n".join(printable_lines(plain)))
    return Output(printed, written)


def without_addresses(text: str) -> str:
    """Addresses differ between two builds of an image, and a report must not."""
    return re.sub(r" at 0x[0-9a-f]+", "", text) if " at 0x" in text else text
