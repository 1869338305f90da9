"""What a student may and may not do with a tracked stack."""

import pytest
from helpers import CORRECT, correct_after, graded, with_body


@pytest.mark.parametrize(
    "check",
    [
        "src == [3, 2, 1] and [3, 2, 1] == src and src != [] and buf == []",
        "buf != dest and buf == buf and len({src, buf, dest}) == 3",
        "(len(src), src.size(), bool(src), bool(buf)) == (3, 3, True, False)",
        "src[0] == 3 and src[-1] == src.peek() == src.top() == 1 and src[1:] == [2, 1]",
        "list(reversed(src)) == sorted(src) and 2 in src and src.index(2) == src.count(2) == 1",
        "buf.is_empty() and buf.isEmpty() and buf.empty() and not src.is_empty()",
        "f'{src.name} {src}' == 'src [3, 2, 1]' and src + buf == [] + src",
        "not hasattr(src, 'items') and getattr(src, 'put', None) is None",
        "copy.deepcopy([src])[0].pop() == copy.copy(src).peek() == 1 and src.copy().clear() is None and len(src) == 3",
        "isinstance(src, Stack) and Stack[int] and Stack([9]).pop() == 9",
    ],
)
def test_reading_a_stack_costs_nothing(check):
    report = graded(correct_after(f"assert {check}", "import copy\nfrom tracked_stack import Stack"), sizes="3")
    assert (report.findings, report.cases[0].pops) == ((), 7)


@pytest.mark.parametrize("pop", ["pop(-1)", "pop(len(src) - 1)", "pop(0)"])
def test_the_top_may_be_popped_by_its_index(pop):
    assert graded(with_body(f"dest.push(src.{pop})"), sizes="1").score == 10


@pytest.mark.parametrize(
    "change",
    ["src.pop(0)", "dest.insert(0, 1)", "src.clear()", "src[:] = []", "del src[0]", "dest += [2, 1]", "src.sort()"],
)
def test_any_other_change_ends_the_case_whatever_is_caught(change):
    report = graded(correct_after(f"try:\n    {change}\nexcept BaseException:\n    pass"), sizes="2")
    assert (report.score, report.headline.code, report.headline.line) == (0, "not-a-stack-operation", 3)
    assert "push(x)" in report.headline.rule


@pytest.mark.parametrize("use", ["src.items", "src.colour = 'red'"])
def test_an_unknown_attribute_is_not_a_stack_operation(use):
    assert graded(correct_after(use)).headline.code == "not-a-stack-operation"


@pytest.mark.parametrize("use", ["buf.pop()", "buf.peek()", "buf[-1]"])
def test_an_empty_stack_raises_index_error(use):
    assert graded(correct_after(use)).headline.code == "empty-pop"
    assert graded(correct_after(f"try:\n    {use}\nexcept IndexError:\n    pass")).status == "passed"


@pytest.mark.parametrize("item", ["0", "n + 1", "'1'", "None", "[1]", "src", "10**5000"])
def test_only_the_puzzles_items_may_be_pushed(item):
    report = graded(correct_after(f"buf.push({item})"))
    assert (report.score, report.headline.code, report.headline.line) == (0, "unknown-item", 2)


def test_a_stack_matches_like_a_list():
    assert graded(with_body("match src, buf:\n    case [*_, 1], []: move(n, src, buf, dest)")).status == "passed"


def test_twenty_disks():
    (case,) = graded(with_body("move(n, src, buf, dest)"), sizes="20").cases
    assert (case.status, case.moves, case.pushes, case.pops) == ("passed", 1_048_575, 1_048_575, 1_048_575)


@pytest.mark.parametrize("move", ["dest += [src.pop()]", "dest.extend([src.pop()])"])
def test_adding_one_item_is_a_push(move):
    assert graded(CORRECT.replace("dest.push(src.pop())", move)).score == 30
