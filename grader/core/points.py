"""The one rounding rule: points are kept to hundredths, and halves go up."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decimal import Decimal


def rounded(points: "float | Decimal") -> float:
    """Whole points come back as an int, so that every format writes 7 and not 7.0."""
    if type(points) is int:
        return points
    from decimal import ROUND_HALF_UP, Decimal  # Most checks have only whole points, and start sooner without it.

    exact = Decimal(str(points)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return int(exact) if exact == int(exact) else float(exact)


def total(points: Iterable[float]) -> float:
    # The terms are already hundredths, so rounding only removes the noise of binary fractions.
    return rounded(sum(points))


def scaled(score: float, maximum: float, new_maximum: "float | Decimal") -> float:
    if new_maximum == maximum:
        return rounded(score)
    from decimal import Decimal

    return rounded(Decimal(str(score)) * Decimal(str(new_maximum)) / Decimal(str(maximum)))
