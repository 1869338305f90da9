import os
from typing import NamedTuple

import pytest
from classes import grade  # noqa: F401
from helpers import REPORT_SCHEMA, variant
from hypothesis import settings

from grader.cli import main
from grader.common import cache
from grader.core.report import Report
from grader.languages import installed
from grader.languages.python.native import python_image
from grader.languages.python.program import prepare_for_long_work
from grader.sandbox.wasmtime import engine

pytest_plugins = ["pytester"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Both browsers run the same code, so unless all is asked for, Firefox has only the tests of the keyboard."""
    for item in items if not os.environ.get("GRADER_THOROUGH") else ():
        is_second_browser = "firefox" in item.name and "keyboard" not in item.name
        if is_second_browser or item.get_closest_marker("thorough") or item.get_closest_marker("installs"):
            item.add_marker(pytest.mark.skip("slow; set GRADER_THOROUGH=1"))


@pytest.fixture(autouse=True)
def sandbox_for_its_tier(request, monkeypatch):
    """Tests in pure/ neither wait for a sandbox nor may start one."""
    if request.path.parent.name == "pure":
        monkeypatch.setattr(installed, "_module", lambda *_: pytest.fail("a pure test asked for a sandbox"))
    else:
        request.getfixturevalue("built_image")


@pytest.fixture(scope="session")
def built_image():
    prepare_for_long_work()
    # Some tests change the home folder, and must not build the image again there.
    name = engine.compiled_name(python_image(), engine.OPTIMISED)
    with pytest.MonkeyPatch.context() as patch:
        path = next(folder / name for folder in cache._folders() if (folder / name).exists())
        patch.setenv("GRADER_CACHE", str(path.parent))
        yield path


@pytest.fixture(autouse=True)
def every_report_fits_the_schema(monkeypatch):
    made = []
    construct = Report.__init__

    def remember(self, *arguments, **options):
        construct(self, *arguments, **options)
        made.append(self)

    monkeypatch.setattr(Report, "__init__", remember)
    monkeypatch.setenv("GRADER_DEBUG", "1")  # Or else a fault in feedback would pass for a note.
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    yield
    for report in made:
        REPORT_SCHEMA.validate(report.to_dict())


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """The command line, in this process."""

    def call(*arguments):
        status = main(list(map(str, arguments)))
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture
def short_fuse(tmp_path):
    """Hanoi with a twentieth of the fuel, so that an endless loop does not hold the tests up."""
    return variant(tmp_path, "sizes: 1-5\nlimits: {fuel: 500000000}")


@pytest.fixture
def light_wheel(monkeypatch):
    """For starters that are never installed: the real wheel is 14 MB."""
    for module in ("starter", "updating"):
        monkeypatch.setattr(
            f"grader.platforms.{module}.wheel", lambda: ("vendor/stack_grader-9+k1-py3-none-any.whl", b"new")
        )
