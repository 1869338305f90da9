"""The self-check site, served from this machine to real browsers. Pyodide comes from npm, or from PYODIDE."""

import io
import json
import os
import shutil
import subprocess
import threading
import zipfile
import zlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browsers import DESKTOP, PHONE, browser, launch, press, resize, until  # noqa: F401
from helpers import (
    CORRECT,
    EXAMPLES,
    WRONG,
    correct_after,
    example_report,
    exercise,
    graded,
    notebook,
    variant,
    with_body,
    write,
)
from selenium.webdriver import ActionChains, Keys

from grader.exercise.document import shipped_names
from grader.platforms.web import pyodide, site
from grader.submission.reading import read_submission

HIDING = "sizes: 1-2\n# 4711 is the secret\ncases:\n  - {sizes: 5, hidden: true, seed: 4711}"
ASK_A_WORKER = """
const [submissions, done] = arguments, reports = [];
const { downloads, stub } = JSON.parse(document.getElementById("settings").textContent);
const worker = new Worker("worker.js", { type: "module" });
worker.postMessage(["start", downloads, { "solution.py": stub }]);
worker.onmessage = ({ data }) => {
  if (data.trouble) return done(data.trouble);
  if (!data.answer) return;
  reports.push(data.answer.report);
  if (submissions.length) worker.postMessage(["check", submissions.shift()]);
  else worker.terminate(), done(JSON.stringify(reports.slice(1)));
};"""


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    if path := os.environ.get("PYODIDE"):
        return Path(path)
    npm = shutil.which("npm") or pytest.skip("needs npm, or Pyodide's tarball in PYODIDE")
    folder = tmp_path_factory.mktemp("pyodide")
    subprocess.run([npm, "pack", "--prefer-offline", "--silent", f"pyodide@{pyodide.VERSION}"], cwd=folder, check=True)
    return next(folder.iterdir())


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def swift(request):
    with launch(request.param, resizable=False) as driver:
        yield driver


class Host:
    """Serves each site from a folder of its own, and so with storage of its own."""

    def __init__(self, root, own_pyodide):
        self.root, self.requests, self.gate = root, [], threading.Event()
        self._pyodide = own_pyodide
        self.gate.set()
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self):
                host.requests.append(self.path)
                if self.path.endswith(".wasm"):
                    host.gate.wait(60)
                super().do_GET()

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
        self.server.handle_error = lambda *_: None  # A page that is left hangs up on its downloads.
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def publish(self, on, change=lambda files: {}):
        files = site.files(on, self._pyodide)
        self.folder = write(self.root / str(len(list(self.root.iterdir()))), files | change(files))
        return f"http://127.0.0.1:{self.server.server_port}/{self.folder.name}/"


@pytest.fixture(scope="module")
def host(tmp_path_factory, tarball):
    host = Host(tmp_path_factory.mktemp("sites"), pyodide.read(tarball))
    yield host
    host.server.shutdown()
    shutil.rmtree(host.root)


class Page:
    def __init__(self, driver, address, size=DESKTOP):
        self.driver = driver
        resize(driver, size)
        driver.get(address)

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return [each.text for each in self.driver.find_elements("css selector", selector)]

    def wait(self, selector, text):
        until(self.driver, lambda: text in self[selector].text, 30)

    @property
    def code(self):
        return self[".cm-content"].text

    def chord(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def type(self, text):
        self[".cm-content"].click()
        self.chord("a")
        press(self.driver, text)

    def open(self, folder, files):
        self["#chooser"].send_keys("\n".join(str(write(folder, files) / name) for name in files))


def headline(report):
    finding = next(iter(report["findings"]), {})
    return report["status"], report["score"], *map(finding.get, ("code", "cause", "line", "cause_line"))


def checked_in(driver, address, submissions):
    # This page is under the same host, and starts no worker of its own.
    driver.get(address + "idle.html")
    driver.set_script_timeout(240)
    return json.loads(driver.execute_async_script(ASK_A_WORKER, submissions))


def idle_page(files):
    return {"idle.html": files["index.html"].replace(b'<script src="page.js"></script>', b"")}


@pytest.mark.thorough
@pytest.mark.parametrize("name", shipped_names())
def test_every_example_gets_the_same_as_from_the_command(swift, host, name):
    paths = sorted(path for path in (EXAMPLES / name).glob("*/[!._]*") if path.suffix != ".cpp")
    submissions = {path: read_submission(path, exercise(name)).files for path in paths}
    submissions = {path: files for path, files in submissions.items() if files}
    reports = checked_in(swift, host.publish(exercise(name), idle_page), list(submissions.values()))
    expected = {path.name: headline(example_report(path).to_dict()) for path in submissions}
    assert {path.name: headline(report) for path, report in zip(submissions, reports, strict=True)} == expected


def test_limits_and_the_library_are_as_usual_and_nothing_else_is_in_reach(swift, host):
    bodies = [
        "while True: print(src)",
        "sum(range(10**12))",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "hoard = []\nwhile True: hoard.append([0] * 1000)",
        "import js",
        "import pyodide_js",
        "open('/lib/python314.zip')",
        "import os; os._exit(0)",
        "import asyncio, datetime, doctest, queue; asyncio.run(asyncio.sleep(99)); print(datetime.datetime.now())",
    ]
    on = exercise(sizes="1-2")
    sources = [{"solution.py": correct_after(body)} for body in bodies]
    # What Pyodide leaves in memory of its bridge to JavaScript leads nowhere.
    bridge = "import sys; m = sys.meta_path[-1].find_spec.__globals__['_put_away'][0]['pyodide_js']"
    sources.append({"solution.py": correct_after(f"{bridge}; m.version")})
    *usual, bridged = checked_in(swift, host.publish(on, idle_page), sources)
    assert [headline(each)[:3] for each in usual] == [headline(graded(each, on).to_dict())[:3] for each in sources[:-1]]
    assert headline(bridged)[:3] == ("failed", 0, "aborted")


def test_a_student_with_a_phone_and_only_a_keyboard(browser, host, request):  # noqa: F811
    request.addfinalizer(host.gate.set)
    host.gate.clear()
    page = Page(browser, host.publish(exercise()), PHONE)
    assert "grade of record" in page["header"].text
    assert "src, buf, dest" in page.code
    while browser.switch_to.active_element != page[".cm-content"]:
        press(browser, Keys.TAB)
    page.chord("a")
    press(browser, "def solve(n, a, b, c):", Keys.ENTER, "c.push(a.pop())", Keys.ENTER, "c.push(a.pop())")
    assert page["#progress"].is_displayed()
    press(browser, Keys.ESCAPE, Keys.TAB, Keys.ENTER)
    host.gate.set()
    page.wait("#verdict", "0/100 failed")
    assert page.texts(".cm-lintRange") == ["c.push(a.pop())"]
    assert "which was empty" in page["#headline"].text
    assert browser.execute_script("return document.documentElement.scrollWidth") <= PHONE[0]
    browser.execute_script("arguments[0].scrollIntoView()", page["#report"])
    until(browser, lambda: page["#report"].get_attribute("style"))
    browser.switch_to.frame(page["#report"])
    page.wait("#headline", "which was empty")
    page["#forward"].send_keys(Keys.ENTER)
    assert "pop 1 from src" in page["#now"].text
    assert browser.execute_script("return document.documentElement.scrollHeight - innerHeight") <= 1
    browser.switch_to.default_content()

    typed = page.code
    host.requests.clear()
    browser.refresh()
    assert page.code == typed
    assert not [path for path in host.requests if "push" in path]


def test_files_go_in_and_out_and_nothing_is_lost(browser, host, tmp_path):  # noqa: F811
    page = Page(browser, host.publish(variant(tmp_path, HIDING)))
    page.type("mine = '<b>'")
    page.open(tmp_path, {"lab.ipynb": notebook("%matplotlib inline", WRONG)})
    page.chord(Keys.ENTER)  # While Python is still starting, and so before the file has opened.
    page.wait("#verdict", "10/20")
    assert "hidden" in page["#notes"].text
    assert page.texts(".cm-lintRange") == ["solve(n - 1, src, buf, dest)", "dest.push(src.pop())"]
    page["#earlier"].click()
    assert page.code == "mine = '<b>'"
    assert "has changed" in page["#state"].text

    page.open(tmp_path, {"essay.pdf": b"%PDF-1.4"})
    page.wait("#trouble", "is a PDF")
    page.open(tmp_path, {"solution.py": "from moves import solve", "moves.py": CORRECT.encode("utf-16")})
    page.wait("#file", "moves.py")
    page["#check"].click()
    page.wait("#verdict", "20/20")
    page.open(tmp_path, {"moves.py": CORRECT + "# again"})
    page["#file"].send_keys("moves")
    page.wait(".cm-content", "again")
    page["#download"].click()
    saved = browser.downloads / "moves.py"
    until(browser, lambda: saved.exists() and saved.read_text() == CORRECT + "# again")
    seen = [page["#earlier"].click() or page.code for _ in range(3)]
    assert "mine = '<b>'" in seen


@pytest.mark.thorough
def test_code_that_fuel_cannot_see_is_stopped_and_has_no_score(browser, host, tmp_path):  # noqa: F811
    page = Page(browser, host.publish(variant(tmp_path, "sizes: 1\nlimits: {submission_seconds: 1}")))
    slow = with_body("big = bytearray(40_000_000)\nwhile True: big.reverse()")
    page.open(tmp_path, {"slow.py": slow})
    page.wait(".cm-content", "reverse")
    page["#check"].click()
    page.wait("#verdict", "no score")
    assert "reverse" in page.code
    page.open(tmp_path, {"right.py": CORRECT})
    page.wait(".cm-content", "solve(n - 1, buf")
    page["#check"].click()
    page.wait("#verdict", "10/10")


def test_a_failure_to_load_says_what_to_do(browser, host):  # noqa: F811
    page = Page(browser, host.publish(exercise(), lambda files: {"pyodide/pyodide.mjs": b"alert(1)"}))
    page.wait("#trouble", "pyodide.mjs: it is not the file that was expected")
    assert "try again" in page["#trouble"].text
    page = Page(browser, (host.folder / "index.html").as_uri())
    page.wait("#trouble", "python -m http.server")
    page.type("x = 1")
    assert page.code == "x = 1"


def test_the_site_is_small_and_holds_no_hidden_case_and_no_solution(tmp_path, tarball):
    write(tmp_path, {"task.md": "<script>alert(1)</script> [go](javascript:alert(1)) ![pegs](a.png)", "a.png": "abc"})
    files = site.files(variant(tmp_path, HIDING + "\nstatement: task.md"), pyodide.read(tarball))
    assert sum(len(zlib.compress(content, 1)) for content in files.values()) < 10_000_000
    assert not [text for text in (b"<script>alert", b'href="javascript', b"://") if text in files["index.html"]]
    with zipfile.ZipFile(io.BytesIO(files["grader.zip"])) as python:
        ours = [python.read(name) for name in python.namelist()] + [files["index.html"]]
    assert not [content for content in ours if b"4711" in content or b"solve(n - 1" in content]
    assert b"data:image/png;base64,YWJj" in files["index.html"]
    assert b"@codemirror/view/LICENSE" in files["licences.txt"]


def test_a_site_is_renewed_but_nothing_else_is_overwritten(cli, tmp_path):
    assert cli("bundle", "web", "--out", tmp_path).status == 0
    assert pyodide.ADDRESSES[0] in (tmp_path / "index.html").read_text()
    assert cli("bundle", "web", "--out", tmp_path, "--exercise", "sort-stack").status == 0
    assert "sort-stack" in (tmp_path / "index.html").read_text()
    write(tmp_path, {"page.css": "mine", "own/index.html": "mine"})
    assert "page.css has been edited" in cli("bundle", "web", "--out", tmp_path).err
    assert "already exists" in cli("bundle", "web", "--out", tmp_path / "own").err


@pytest.mark.parametrize("files", [{"p": b"not a tarball"}, {"p/pyodide.mjs": "another release"}])
def test_another_pyodide_is_refused(cli, tmp_path, files):
    result = cli("bundle", "web", "--out", tmp_path / "site", "--pyodide", write(tmp_path, files) / "p")
    assert (result.status, f"npm pack pyodide@{pyodide.VERSION}" in result.err) == (2, True)
    assert not (tmp_path / "site").exists()
