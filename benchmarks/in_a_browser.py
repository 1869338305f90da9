"""Times the self-check site from a local server. Needs the test extras, both browsers, and Pyodide's tarball."""

import statistics
import sys
import tempfile
import time
import zlib
from pathlib import Path

from bench import CORRECT, EXAMPLES, ROOT

sys.path += [str(ROOT / "tests"), str(ROOT / "tests/end_to_end")]
from browsers import launch, until
from test_web import Host

from grader import load_exercise
from grader.platforms.web import pyodide

# From the click until the new report is in its frame.
CHECK = """
const done = arguments[0], start = performance.now(), check = document.getElementById("check");
new MutationObserver((_, self) => (self.disconnect(), done(performance.now() - start)))
  .observe(document.getElementById("report").parentElement, { childList: true });
check.click();"""
SUBMISSIONS = {
    "right": CORRECT,
    "one mistake": EXAMPLES / "hanoi/larger-on-smaller/swapped_first_call.py",
    "endless": EXAMPLES / "hanoi/step-limit/shuffles_forever.py",
}


def visit(name, address):
    """In a new browser, so that nothing is cached."""
    with launch(name, resizable=False) as driver:
        start = time.perf_counter()
        driver.get(address)
        until(driver, lambda: driver.find_element("id", "state").text == "Ready.", 60)
        seconds = {"ready": time.perf_counter() - start}
        for kind, path in SUBMISSIONS.items():
            driver.find_element("id", "chooser").send_keys(str(path))
            last = path.read_text().split()[-1]
            until(driver, lambda last=last: driver.find_element("class name", "cm-content").text.endswith(last))
            time.sleep(0.3)
            seconds[kind] = statistics.median(driver.execute_async_script(CHECK) for _ in range(3)) / 1000
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        host = Host(Path(folder), pyodide.read(Path(sys.argv[1])))
        address = host.publish(load_exercise())
        size = sum(len(zlib.compress(path.read_bytes())) for path in host.folder.rglob("*") if path.is_file())
        print(f"Compressed: {size / 1e6:.1f} MB")
        for browser in ("chromium", "firefox"):
            visits = [visit(browser, address) for _ in range(3)]
            print(browser, *(f"{key} {statistics.median(each[key] for each in visits):.2f} s;" for key in visits[0]))
