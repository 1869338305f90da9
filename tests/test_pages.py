"""The pages, in a real browser."""

import os
import shutil

import pytest
from helpers import CORRECT, LONG, WRONG, correct_after, graded, with_body, write
from playwright.sync_api import expect, sync_playwright

from grader.render import render

CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on the PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    context = browser.new_context(offline=True, viewport={"width": 360, "height": 700})
    troubles = []

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: request.url.startswith("file:") or troubles.append(request.url))
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield open_page
    context.close()
    assert troubles == []


@pytest.fixture
def replay(visit, tmp_path):
    def open_replay(source, sizes="1-4"):
        return visit(
            write(tmp_path, {"r.html": render(graded(source, sizes=sizes, replay_steps=9000), "html")}) / "r.html"
        )

    return open_replay


def towers(page):
    return page.get_attribute("#towers", "aria-label")


def test_the_largest_disk_crosses_at_the_midpoint(replay):
    page = replay(CORRECT)
    page.fill("#scrub", "16")
    assert towers(page) == "src: empty; buf: 3 2 1; dest: 4"
    assert page.locator("#calls code").all_inner_texts() == ["solve(4, src, buf, dest)"]
    assert page.inner_text(".source [aria-current]").strip() == "dest.push(src.pop())"
    page.click("#forward")
    assert page.locator("#calls code").all_inner_texts()[:2] == ["solve(4, src, buf, dest)", "solve(3, buf, src, dest)"]


def test_it_plays_pauses_and_steps_by_keyboard(replay):
    page = replay(CORRECT)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert towers(page) == "src: 4 3 2; buf: 1; dest: empty"
    page.press("#play", "Enter")
    expect(page.locator("#play")).to_have_text("Pause")
    page.press("#play", "Space")
    expect(page.locator("#play")).to_have_text("Play")
    page.select_option("#case", label="n = 2: passed")
    page.select_option("#speed", "64")
    page.press("#play", "Enter")
    expect(page.locator("#now")).to_contain_text("Solved.")
    assert towers(page) == "src: empty; buf: empty; dest: 2 1"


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
def test_it_jumps_to_the_trouble(replay, source, sizes, said, line):
    page = replay(source, sizes)
    page.click("#jump")
    assert said in page.inner_text("#now")
    assert line in page.inner_text(".source [aria-current]")


def test_it_follows_the_readers_preferences(replay):
    page = replay(CORRECT)
    step = "() => { document.getElementById('forward').click(); return document.getAnimations().length }"
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    assert page.evaluate(step) == 1
    page.emulate_media(reduced_motion="reduce", color_scheme="dark")
    assert page.evaluate(step) == 0
    assert page.evaluate(background) != light


def test_student_text_stays_text_on_the_page(replay):
    markup = "</script><b id=x>"
    page = replay(correct_after(f"print({markup!r})\n(lambda text: src.push(src.pop()))({markup!r})"))
    page.click("#forward")
    assert page.locator("b").count() == 0
    assert markup in page.inner_text("#calls")


def test_a_long_trace_is_cut_with_a_note(replay):
    assert "of its 32766 steps" in replay(CORRECT, "14").inner_text("#cut")


def test_a_page_stays_under_a_megabyte():
    noisy = (
        CORRECT.replace("dest):", "dest, a='<' * 20, b='<' * 20, c='<' * 20, d='<' * 20):")
        + ("#" + '"' * 290 + "\n") * 3000
    )
    page = render(graded(noisy, sizes="1-13", replay_steps=9000), "html")
    assert len(page.encode()) < 1_000_000
    assert "more lines are not shown" in page


def test_the_class_page_sorts_searches_and_leads_to_feedback(cli, visit, tmp_path):
    folder = write(tmp_path / "class", {"Zoë.py": WRONG, "ada.py": CORRECT, "bo.py": LONG, "cy.py": WRONG})
    cli("grade", folder, "--out", tmp_path / "out")
    page = visit(tmp_path / "out/index.html")
    names = page.locator("#students tbody a")
    page.click("thead >> text=Score")
    assert names.all_inner_texts() == ["cy", "Zoë", "bo", "ada"]
    page.click("[data-mistake=wrong-stacks-in-call]")
    assert names.all_inner_texts() == ["cy", "Zoë"]
    page.fill("#search", "zoe")
    names.click()
    page.click("#jump")
    assert "Disk 2" in page.inner_text("#now")
