"""The rule for fuel, as arithmetic."""

from dataclasses import replace

from helpers import exercise

from grader.core.fuel import Meter, allowance, submission_seconds
from grader.core.words import Stop

HANOI = exercise()
SMALLEST, LARGEST = (allowance(HANOI.limits, HANOI.cases[place]) for place in (0, 9))


def test_a_small_case_is_allowed_less_than_a_large_one():
    assert (SMALLEST.fuel, SMALLEST.operations, SMALLEST.paid_operations) == (5_500_200_000, 100_006, 6)
    assert (LARGEST.fuel, LARGEST.operations, LARGEST.paid_operations) == (10_204_600_000, 1_006_138, 118_098)
    assert LARGEST.fuel_per_operation == 10**7
    assert allowance(HANOI.limits, exercise("sort-stack").cases[-1]).paid_operations == 128 * 400


def test_the_clock_allows_for_every_case():
    assert 10.5 < LARGEST.seconds < 10.6
    assert 26 < submission_seconds(HANOI.rubric) < 27
    assert submission_seconds(replace(HANOI, cases=HANOI.cases[:1] * 151).rubric) > 15 * 25


def test_operations_win_fuel_back_up_to_the_brim_and_only_so_often():
    meter = Meter(SMALLEST._replace(fuel=100, fuel_per_operation=10), None)
    levels = []
    for fuel_left, operations in ((50, 2), (95, 2), (10, 3), (5, 1)):
        meter.read(fuel_left)
        meter.take(" " * operations)
        levels.append(meter.fuel)
    assert levels == [70, 100, 30, 5]


def test_one_operation_too_many_stops_the_run():
    meter = Meter(SMALLEST._replace(operations=3), None)
    assert [meter.take("   "), meter.take(" ")] == [None, Stop.OPERATIONS]
