import json
import os
import shlex
import subprocess
import sys
from importlib import metadata
from xml.etree import ElementTree

import pytest
import yaml
from helpers import CORRECT, HANOI, REPORT_SCHEMA, ROOT, WRONG, command, parsed_report, run, variant_file, write

from grader.core.report import CaseStatus, Status
from grader.core.words import Cause, Code
from grader.languages.python.native import python_image

STORED = ROOT / "tests" / "stored"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"solution.py": CORRECT, "wrong.py": WRONG, "empty.py": ""}))


@pytest.mark.parametrize(("arguments", "status"), [((), 0), (("wrong.py",), 1), (("empty.py",), 1)])
def test_the_exit_status_is_the_verdict(cli, arguments, status):
    result = cli("check", *arguments)
    assert (result.status, result.err) == (status, "")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("check nowhere.py", "nowhere.py"),
        ("check --exercise hanio", "hanoi-cyclic"),
        ("check --sizes ten", "--sizes: 'ten'"),
        ("check --sizes ''", "--sizes"),
        ("check --sizes 25", "from 0 to 24"),
        ("check --sizes 5-2", "backwards"),
        ("check --sizes 20 --exercise hanoi-adjacent", "--sizes: n = 20 takes more than"),
        ("check --call solve", "--call"),
        ("check --call 'f(n, src, src, dest)'", "each of src, buf, dest once"),
        ("check --call 'class(n, src, buf, dest)'", "not a call"),
        ("check --format pdf", "--format"),
        ("check --output no/such/report.json", "no folder"),
        ("check --output solution.py", "could destroy"),
        ("check --output a.txt --trace a.txt", "could destroy"),
        ("check --output a.json --output ./a.json", "could destroy"),
        ("check --output - --output -", "only once"),
        ("check --min-score nan", "number of points"),
        ("check --min-score 101", "worth 100"),
        ("starter", "--update"),
        ("starter --update .", "not the top of a starter"),
        ("starter --out s --exercise hanoi --exercise hanoi", "two exercises are named hanoi"),
        ("grade . --out out --column Hanoi", "go together"),
        ("grade . --out out --jobs 0", "--jobs"),
        ("grade wrong.py --out out", "grader check"),
        ("exercises nothing", "no exercise"),
        ("", "--help"),
    ],
)
def test_bad_usage_gets_one_clear_line(cli, arguments, said):
    result = cli(*shlex.split(arguments))
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_every_format_gives_the_same_score(cli):
    output = {
        name: cli("check", "wrong.py", "--format", name).out
        for name in ("json", "yaml", "junit", "text", "github", "html")
    }
    assert yaml.safe_load(output["yaml"]) == parsed_report(output["json"])
    assert json.loads(output["json"])["score"] == 10
    assert all("10/100" in output[name] for name in ("junit", "text", "github", "html"))


def test_output_goes_to_a_file_in_the_format_of_its_name(cli, tmp_path):
    assert cli("check", "--output", "r.json") == (0, "", "")
    assert parsed_report((tmp_path / "r.json").read_text())["score"] == 100


def test_one_run_writes_several_outputs(cli, tmp_path):
    names = ("r.json", "r.html", "r.xml", "r.txt")
    assert cli("check", "wrong.py", *(f"--output={name}" for name in names)) == (1, "", "")
    for name, format_name in zip(names, ("json", "html", "junit", "text"), strict=True):
        assert (tmp_path / name).read_bytes().decode() == cli("check", "wrong.py", "--format", format_name).out


def test_format_is_for_a_single_output_or_for_those_that_imply_none(cli, tmp_path):
    cli("check", "--format", "yaml", "--output", "r.json")
    assert (tmp_path / "r.json").read_text().startswith("schema_version")
    for other in ("-", "r.xml"):
        assert "::error" in cli("check", "wrong.py", "--format=github", "--output=r.json", "--output", other).out
        assert parsed_report((tmp_path / "r.json").read_text())["score"] == 10


def test_one_bad_output_spoils_no_other(cli, tmp_path):
    write(tmp_path, {"r.json": "earlier"})
    assert cli("check", "--output", "r.json", "--output", "no/r.html").status == 2
    assert (tmp_path / "r.json").read_text() == "earlier"


def test_a_tilde_that_no_shell_expanded_is_the_home_folder(cli, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(write(tmp_path / "home", {"mine.py": CORRECT})))
    assert cli("check", "~/mine.py", "--output=~/r.json", "--trace=~/t").status == 0
    assert len(list((tmp_path / "home").iterdir())) == 3


@pytest.mark.parametrize(("name", "least", "status"), [("wrong.py", 10, 0), ("wrong.py", 10.01, 1), ("empty.py", 0, 0)])
def test_min_score_decides_the_exit_status(cli, name, least, status):
    assert cli("check", name, "--min-score", least).status == status


def test_min_score_never_passes_a_grader_error(cli, tmp_path):
    assert cli("check", "--min-score", 0, "--exercise", variant_file(tmp_path, "optimum: 9999")).status == 2


def test_version_names_the_release_and_the_image():
    done = run("--version")
    image = python_image().stem.removeprefix("image-")
    assert (done.returncode, done.stdout) == (0, f"stack-grader {metadata.version('stack-grader')}, image {image}\n")


def test_a_call_need_not_pass_n(cli):
    assert (
        cli(
            "check", HANOI / "wrong-signature/three_parameters.py", "--call", "solve(src, buf, dest)", "--sizes", 1
        ).status
        == 0
    )


def test_the_trace_has_every_operation_up_to_the_violation(cli, tmp_path):
    cli("check", "wrong.py", "--sizes", "1-2", "--trace", "t.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    assert [(line["n"], line["op"], line["stack"], line["item"]) for line in lines] == [
        *[(1, "pop", "src", 1), (1, "push", "dest", 1)],
        *[(2, "pop", "src", 1), (2, "push", "dest", 1), (2, "pop", "src", 2), (2, "push", "dest", 2)],
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_repeat_command_works_when_pasted(tmp_path):
    write(tmp_path, {"it's $HOME; é.py": WRONG.replace("solve", "go")})
    first = run(
        "check",
        "it's $HOME; é.py",
        "--call",
        "go(n, src, buf, dest)",
        "--exercise",
        variant_file(tmp_path, "", "my x.yaml"),
    )
    pasted = first.stdout.partition("To repeat this:  python")[2].splitlines()[0]
    again = subprocess.run(shlex.quote(sys.executable) + pasted, shell=True, capture_output=True, encoding="utf-8")
    assert again.stdout.splitlines()[1:6] == first.stdout.splitlines()[1:6]
    assert "0/10 " in again.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals_that_want_it(no_color, coloured):
    ours, theirs = os.openpty()
    subprocess.run(command("check"), stdout=theirs, env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"})
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)


def test_a_legacy_code_page_loses_no_report(tmp_path):
    write(tmp_path, {"塔.py": CORRECT})
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    assert "\\u5854.py  100/100" in run("check", "塔.py", env=environment).stdout
    assert "塔.py" in run("check", "塔.py", "--format", "html", env=environment).stdout


@pytest.mark.parametrize(("name", "failures"), [("solution.py", 0), ("wrong.py", 9), ("empty.py", 10)])
def test_junit_is_as_gitlab_reads_it(cli, name, failures):
    tests = ElementTree.fromstring(cli("check", name, "--format", "junit").out).findall("testsuite/testcase")
    assert len({test.get("name") for test in tests}) == 10
    texts = [test.findtext("failure") for test in tests if test.find("failure") is not None]
    assert len(texts) == failures
    assert sum(f"hanoi  {name}" in text for text in texts) == bool(failures)


def test_github_gets_an_annotation_and_a_summary(cli, tmp_path, monkeypatch):
    write(tmp_path, {"a,b/solution.py": WRONG.replace("return", "return print('````')"), "summary.md": "earlier\n"})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    out = cli("check", "a,b", "--format", "github").out
    assert "\n::error file=a%2Cb/solution.py,line=4,title=hanoi%3A larger-on-smaller::Disk 2 was put" in out
    assert (tmp_path / "summary.md").read_text().startswith("earlier\n## Score: 10/100 (failed)\n\n`````text\n")


def test_the_schemas_list_the_same_words_as_the_code():
    schema = REPORT_SCHEMA.schema
    assert schema["$defs"]["code"]["enum"] == list(Code)
    assert schema["$defs"]["cause"]["enum"] == list(Cause)
    assert schema["properties"]["status"]["enum"] == list(Status)
    assert schema["$defs"]["case"]["properties"]["status"]["enum"] == list(CaseStatus)
    exercise_schema = json.loads((ROOT / "grader/schemas/exercise.json").read_text())
    assert exercise_schema["properties"]["hints"]["propertyNames"]["enum"] == [*Code, *Cause]


def test_a_report_with_a_code_that_is_no_longer_given_stays_valid():
    stored = json.loads((STORED / "report-1.json").read_text())
    stored["findings"][0] |= {"code": "print-failed", "severity": "warning"}
    REPORT_SCHEMA.validate(stored)


def test_stored_files_of_format_1_still_open(cli):
    """Never edit the stored files: they stand for those that users have kept."""
    stored = parsed_report((STORED / "report-1.json").read_text())
    today = json.loads(cli("check", "wrong.py", "--exercise", STORED / "exercise-1.yaml", "--format", "json").out)
    assert (today["score"], today["cases"]) == (stored["score"], stored["cases"])
