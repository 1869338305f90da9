"""The pages, in real browsers."""

import html
import re
from functools import cache
from itertools import combinations, count

import pytest
from browsers import DESKTOP, PHONE, browser, launch, press, resize, until  # noqa: F401
from helpers import CORRECT, EXAMPLES, HANOI, LONG, WRONG, correct_after, exercise, graded, variant, with_body, write
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from grader.formats import render
from grader.grading.grade import grade
from grader.submission.reading import read_submission

LIFTS = (HANOI / "passed" / "looks_by_lifting.py").read_text()
LIT = ".source [aria-current]"
WITH_HELPER = {
    "solution.py": "from helper import move\n" + "#\n" * 80 + "def solve(n, *stacks):\n    move(n, *stacks)",
    "helper.py": "#\n" * 2500 + WRONG.replace("solve", "move"),
}


class Page:
    def __init__(self, driver, folder):
        self.driver, self._folder, self._numbers = driver, folder, count()
        self.run = driver.execute_script

    def visit(self, path):
        self.driver.get(path.as_uri())
        assert self.run("return document.documentElement.scrollWidth <= innerWidth")

    def show(self, text):
        name = f"{next(self._numbers)}.html"
        self.visit(write(self._folder, {name: text}) / name)

    def replay(self, source, sizes="1-4", on=None, steps=9000):
        self.show(render(graded(source, on, sizes, replay_steps=steps), "html"))

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression="node.textContent"):
        return self.run(f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})", selector)

    def boxes(self, selector):
        return self.each(selector, "node.getBoundingClientRect().toJSON()")

    def choose(self, selector, text):
        Select(self[selector]).select_by_visible_text(text)

    def scrub(self, step):
        self.run("scrub.value = arguments[0]; scrub.dispatchEvent(new Event('input'))", step)

    def tab_to(self, selector):
        for _ in range(30):
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
            press(self.driver, Keys.TAB)
        pytest.fail(f"the Tab key does not reach {selector}")

    @property
    def towers(self):
        return self["#towers"].get_attribute("aria-label")

    @property
    def now(self):
        return self.each("#now")[0]

    def shows_the_lit_line(self):
        (line,), (pane,) = self.boxes(LIT), self.boxes(".source:has([aria-current])")
        return pane["top"] - 1 <= line["top"] < line["bottom"] <= pane["bottom"] + 1


@pytest.fixture
def page(browser, tmp_path):  # noqa: F811
    browser.switch_to.default_content()
    resize(browser, PHONE)
    troubles = []
    handler = browser.script.add_javascript_error_handler(troubles.append)
    yield Page(browser, tmp_path)
    browser.script.remove_javascript_error_handler(handler)
    assert troubles == []


def test_the_largest_disk_crosses_at_the_midpoint(page):
    page.replay(CORRECT)
    page.scrub(16)
    assert page.towers == "src: empty; buf: 3 2 1; dest: 4"
    assert page.each("#calls code") == ["solve(4, src, buf, dest)"]
    assert page[LIT].text.strip() == "dest.push(src.pop())"
    page["#forward"].click()
    assert page.each("#calls code")[:2] == ["solve(4, src, buf, dest)", "solve(3, buf, src, dest)"]


def test_it_plays_pauses_and_steps_by_keyboard_alone(page):
    page.replay(CORRECT)
    press(page.driver, Keys.RIGHT, Keys.RIGHT)
    assert page.towers == "src: 4 3 2; buf: 1; dest: empty"
    page.tab_to("#case")
    press(page.driver, Keys.UP, Keys.UP)
    page.tab_to("#play")
    press(page.driver, Keys.ENTER)
    assert page["#play"].text == "Pause"
    press(page.driver, Keys.SPACE)
    assert page["#play"].text == "Play"
    press(page.driver, Keys.ENTER)
    page.tab_to("#speed")
    press(page.driver, Keys.END)
    until(page.driver, lambda: "Solved." in page.now)
    assert page.towers == "src: empty; buf: empty; dest: 2 1"


@pytest.mark.parametrize(
    ("name", "path", "steps", "moves"),
    [
        ("hanoi", "looks_by_lifting.py", 9000, "1,023"),
        ("hanoi", "recursive.py", 14, "1,023"),  # As in a class.
        ("hanoi-adjacent", "recursive.py", 9000, "59,048"),
        ("hanoi-cyclic", "two_functions.py", 9000, "24,959"),
    ],
)
def test_a_right_solution_can_be_watched_to_its_end(page, name, path, steps, moves):
    page.replay((EXAMPLES / name / "passed" / path).read_text(), on=exercise(name), steps=steps)
    assert page.each("#case option:enabled") == [f"n = {n}: passed" for n in range(1, 11)]
    page.choose("#case", "n = 10: passed")
    page.run("speed.selectedIndex = speed.length - 1; scrub.value = scrub.max - 2000; scrub.oninput({target: scrub})")
    page["#play"].click()
    until(page.driver, lambda: f"Moves so far: {moves}. Solved." in page.now)
    assert page.towers == "src: empty; buf: empty; dest: 10 9 8 7 6 5 4 3 2 1"
    assert page["#cut"].text == ""
    assert page.each(LIT) if "lifting" in path else "This page has the lines" in page.each("#calls")[0]


def test_every_case_is_in_the_chooser_or_says_why_not(page, tmp_path):
    page.replay(CORRECT, on=variant(tmp_path, "sizes: 3,11,12\ncases: [{sizes: 2, hidden: true}]"), steps=14)
    assert page.each("#case option:disabled") == [
        "n = 12: passed (no replay: no room here; check it alone with --sizes 12)",
        "hidden case 1: passed (no replay: it is hidden)",
    ]
    page.replay(with_body("while True: pass"), on=variant(tmp_path, "sizes: 1-3\nlimits: {fuel: 500000000}"))
    assert page.each("#case option:disabled") == ["n = 3: skipped (no replay: it was not run)"]


def test_a_cut_replay_says_where_it_begins(page):
    page.replay(with_body("move(n, src, buf, dest)\nfor _ in 'ab': src.push(dest.pop())"), "12", steps=14)
    assert "steps 6,095 to 8,194 of 8,194" in page["#cut"].text
    assert page.now == "After step 6,094 of 8,194, where this replay begins. Moves so far: 3,047."
    page["#jump"].click()
    assert page.now.startswith("Step 8,194 of 8,194")


@pytest.mark.parametrize(
    ("source", "sizes", "said", "line"),
    [
        (WRONG, "1-3", "Disk 2 was put on the smaller disk 1", "dest.push(src.pop())"),
        (LONG, "1-3", "solved in 2 moves", "buf.push(src.pop())"),
        (with_body("1 / 0"), "1", "ZeroDivisionError", "1 / 0"),
        (with_body("dest.push(src.pop)"), "1", "not one of the disks", "dest.push(src.pop)"),
        (with_body("move(n, src, buf, dest)\nfor _ in 'ab': src.push(dest.pop())"), "12", "move 4,097", "for _ in"),
    ],
    ids=range(5),
)
def test_it_jumps_to_the_trouble(page, source, sizes, said, line):
    page.replay(source, sizes)
    page["#jump"].click()
    assert said in page.now
    assert line in page[LIT].text


@cache
def failing_reports():
    """Every example whose finding draws the stacks, and code whose arguments change while it runs."""
    paths = [path for path in sorted(EXAMPLES.glob("*/*/[!._]*")) if not re.search("passed|limit", path.parent.name)]
    pairs = [(path, exercise(path.parts[-3], sizes="1-5")) for path in paths]
    reports = {str(path): grade(read_submission(path, on), on, replay_steps=14) for path, on in pairs}
    logs = "def go(log, a, b):\n    for _ in 'ab':\n        b.push(a.pop())\n        log.append(1)"
    reports["log"] = graded(with_body("go([], src, dest)", logs), sizes="2", replay_steps=14)
    return {name: each for name, each in reports.items() if each.headline and each.headline.actual}


@pytest.mark.thorough
def test_the_page_agrees_with_the_text_report(page):
    assert len(failing_reports()) > 30
    for name, report in failing_reports().items():
        finding = report.headline
        page.show(render(report, "html"))
        page.run("jump.click()")
        drawn = [pile.partition(": ")[2] for pile in page.towers.split("; ")[: len(report.stacks)]]
        assert drawn == [" ".join(map(str, pile)) or "empty" for pile in finding.actual.values()], name
        if finding.calls:
            calls = [re.sub(r" \S+\.py,|, then more calls", "", row) for row in page.each("#calls li")]
            assert calls == [f"{frame.call} line {frame.line}" for frame in finding.calls], name
            assert page.each(LIT, "node.textContent.trim()") == [finding.source], name


@pytest.mark.parametrize(
    ("body", "sizes"),
    [
        ("while True:\n    buf.push(src.pop())\n    src.push(buf.pop())", "1-2"),
        ("move(n, src, buf, dest)\nwhile True:\n    pass", "7-8"),
        ("while True:\n    pass", "1-2"),
    ],
    ids=["moving", "after-moving", "never-moving"],
)
def test_an_endless_loop_shows_where_it_stuck(page, tmp_path, body, sizes):
    page.replay(with_body(body), on=variant(tmp_path, f"sizes: {sizes}\nlimits: {{fuel: 500000000}}"))
    for case in page.each("#case option"):
        page.choose("#case", case)
        assert page["#jump"].text == "Jump to where it got stuck"
        page["#jump"].click()
        assert page[LIT].text.strip() == "while True:"


def test_a_line_in_a_helper_has_its_file_and_is_in_view(page):
    page.replay(WITH_HELPER)
    page["#jump"].click()
    assert [text.split()[0] for text in page.each("#calls .faint")] == ["solution.py,", "helper.py,"]
    assert page[LIT].text.strip() == "dest.push(src.pop())"
    assert page.shows_the_lit_line()


def test_the_lit_line_is_in_view_without_a_replay(page):
    page.replay("#\n" * 90 + "def solve(:\n" + "#\n" * 90)
    assert page.shows_the_lit_line()


def test_lifted_disks_do_not_overlap(page):
    page.replay(with_body("held = [src.pop() for _ in 'abcd']"), "5")
    page.scrub(4)
    assert page.towers == "src: 5; buf: empty; dest: empty; lifted: 1 2 3 4"
    for one, other in combinations(page.boxes(".disk rect"), 2):
        assert abs(one["top"] - other["top"]) >= one["height"] - 2


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("tall", [False, True], ids=["helper", "twenty"])
def test_numbered_towers_controls_and_the_lit_line_share_a_screen(page, size, tall):
    resize(page.driver, size)
    if tall:
        page.replay((EXAMPLES / "sort-stack/passed/insertion.py").read_text(), on=exercise("sort-stack", sizes="20"))
    else:
        page.replay(WITH_HELPER)
    page.scrub(3)
    assert sorted(map(int, page.each(".disk text"))) == list(range(1, 21 if tall else 3))
    boxes = page.boxes("#towers, #now, #play, #speed, .current .source")
    assert max(box["bottom"] for box in boxes) - min(box["top"] for box in boxes) <= size[1] - 80
    assert page.shows_the_lit_line()


def test_it_works_in_a_sandboxed_frame_and_leaves_its_parent_alone(page):
    report = html.escape(render(graded(WITH_HELPER, replay_steps=99), "html"))
    page.show(f'<input autofocus><p style="height:200vh"></p><iframe sandbox=allow-scripts srcdoc="{report}"></iframe>')
    until(page.driver, lambda: page.run("return document.activeElement.tagName") == "INPUT")
    assert page.run("return scrollY") == 0
    page.driver.switch_to.frame(0)
    page.run("jump.click()")
    assert "Disk 2" in page.now


def test_it_follows_the_readers_preferences(page, tmp_path, request):
    look = "forward.click(); return [document.getAnimations().length, getComputedStyle(document.body).backgroundColor]"
    page.replay(CORRECT)
    moving, light = page.run(look)
    with launch(request.node.callspec.params["browser"], dark_and_still=True) as other:
        other.get(page.driver.current_url)
        still, dark = other.execute_script(look)
    assert (moving, still) == (1, 0)
    assert dark != light


def test_student_text_stays_text_on_the_page(page):
    markup = "</script><b id=x>"
    page.replay(correct_after(f"print({markup!r})\n(lambda text: src.push(src.pop()))({markup!r})"))
    page["#forward"].click()
    assert page.each("b") == []
    assert markup in page.each("#calls")[0]


def test_a_page_stays_under_a_megabyte():
    noisy = (
        CORRECT.replace("dest):", "dest, a='<' * 20, b='<' * 20, c='<' * 20, d='<' * 20):")
        + ("#" + '"' * 290 + "\n") * 3000
    )
    text = render(graded(noisy, sizes="1-17", replay_steps=9000), "html")
    assert len(text.encode()) < 1_000_000
    assert "more lines are not shown" in text


CLASS = {"Zoë": WRONG, "ada": CORRECT, "Łukasz": LONG, "Øyvind": WRONG, "Đặng": CORRECT, "Pasha": WRONG}
NAMES = "#students tbody a"


@pytest.fixture
def course(cli, page, tmp_path):
    folder = write(tmp_path / "class", {f"{name}.py": source for name, source in CLASS.items()})
    cli("grade", folder, "--sizes", "1-3", "--jobs", "1", "--out", tmp_path / "out")
    page.visit(tmp_path / "out/index.html")
    return page


def framed(page, selector):
    page.driver.switch_to.frame(page["#viewer iframe"])
    texts = until(page.driver, lambda: page.each(selector))
    page.driver.switch_to.default_content()
    return texts[0]


def test_the_class_is_sorted_and_searched_by_name(course):
    in_order = ["ada", "Đặng", "Łukasz", "Øyvind", "Pasha", "Zoë"]
    assert course.each(NAMES) == in_order
    course["thead button"].click()
    assert course.each(NAMES) == in_order[::-1]
    for typed, found in {"luk": "Łukasz", "OYV": "Øyvind", "dang": "Đặng", "łu": "Łukasz", "pas": "Pasha"}.items():
        course["#search"].clear()
        course["#search"].send_keys(typed)
        assert course.each(NAMES) == [found]
    course["#search"].clear()
    course.choose("#status", "passed")
    assert course.each(NAMES) == ["Đặng", "ada"]


def test_the_filter_and_the_order_outlast_back_and_a_reload(course):
    course["thead th:nth-child(2) button"].click()
    assert course.each(NAMES)[:4] == ["Øyvind", "Pasha", "Zoë", "Łukasz"]
    course["[data-mistake=wrong-stacks-in-call]"].click()
    course[NAMES].click()
    course["#next"].click()
    assert "Pasha" in framed(course, "h1")
    course.driver.back()
    until(course.driver, lambda: not course["#viewer"].is_displayed())
    for _ in range(2):
        assert course.each(NAMES) == ["Øyvind", "Pasha", "Zoë"]
        assert course["#mistake"].get_property("value") == "wrong-stacks-in-call"
        course.driver.refresh()


def test_the_keyboard_alone_goes_from_student_to_student_and_back_to_the_class(course):
    course.tab_to("[data-mistake=wrong-stacks-in-call]")
    press(course.driver, Keys.ENTER)
    course.tab_to(NAMES)
    press(course.driver, Keys.ENTER, Keys.ENTER, Keys.ENTER, Keys.ENTER)
    assert (course["#viewed"].text, course["#rank"].text) == ("Zoë", "3 of 3")
    assert "Zoë" in framed(course, "h1")
    press(course.driver, Keys.ESCAPE)
    until(course.driver, lambda: "student=" not in course.driver.current_url)
    assert course.driver.switch_to.active_element.text == "Zoë"
