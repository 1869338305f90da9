"""Spells a student's value for a message."""

from types import MethodType

from .stack import Stack


def brief(value: object, depth: int = 2) -> str:
    """A short spelling, which runs none of the student's code and holds no address."""
    if isinstance(value, Stack):
        return str(value.name)[:40]
    if isinstance(value, MethodType):
        return f"{brief(value.__self__, 0)}.{value.__name__}"
    if value is None or type(value) in (bool, float):
        return repr(value)
    if isinstance(value, int):
        return int.__repr__(value) if int.bit_length(value) < 64 else "..."
    if type(value) is str:
        return repr(value if len(value) <= 20 else value[:17] + "...")
    if type(value) is list or type(value) is tuple:
        shown = [brief(item, depth - 1) for item in value[:4]] if depth else []
        if len(shown) < len(value):
            shown.append("...")
        return f"[{', '.join(shown)}]" if type(value) is list else f"({', '.join(shown)})"
    return f"<{type(value).__name__}>"
