"""What a program printed, made fit to show."""

import re

from grader.common.text import printable_lines, without_ci_commands

KEPT_BYTES = 2000


def shown_tail(printed: str) -> str:
    if not printed:
        return ""
    from grader.languages.printed import without_colour  # Most code that answers on the stacks prints nothing.

    plain = without_addresses(without_colour(printed[-KEPT_BYTES:]).replace("\r\n", "\n"))
    return without_ci_commands("\n".join(printable_lines(plain)))


def without_addresses(text: str) -> str:
    """Addresses differ between two builds of an image, and a report must not."""
    return re.sub(r" at 0x[0-9a-f]+", "", text) if " at 0x" in text else text
