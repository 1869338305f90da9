"""The kits, really installed. They share one download from the package index, as a set-up with no network would."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import CORRECT, ENDLESS, PLATFORM, ROOT, WRONG, first_release_starter, run, with_body, write, zipped

from grader.cli import main
from grader.platforms.packing import wheel

pytestmark = pytest.mark.installs

SUBMISSIONS = [({"solution.py": CORRECT}, 100), ({"solution.py": WRONG}, 10), ({"solution.py": ENDLESS}, 0), ({}, 0)]
QUICK_PIP = {"PIP_NO_COMPILE": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}  # pip reads the first backwards.
NO_INDEX = {"PIP_NO_INDEX": "1"}
PLANTED = {f"{name}.py": "open('ran', 'w')" for name in ("pip", "venv", "grader", "yaml")}
PRINTS_A_SET = with_body("print(set('abcdefghijklmnopqrstuvwxyz'))\nmove(n, src, buf, dest)")
FIRST_WHEEL = {
    "stack_grader-0.1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: stack-grader\nVersion: 0.1.0\n",
    "stack_grader-0.1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "stack_grader-0.1.0.dist-info/RECORD": "",
}


def sh(*words, env=None, **options):
    environment = os.environ | QUICK_PIP | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, env=environment, **options)


def pip(*words):
    done = sh(sys.executable, "-m", "pip", *words)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder, (name, content) = tmp_path_factory.mktemp("download"), wheel()
    pip("download", "--dest", folder / "wheels", write(folder, {name: content}) / name, "pip", "pytest")
    next(folder.glob("wheels/stack_grader-*")).unlink()
    yield folder / "wheels"
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def student(tmp_path_factory, wheels):
    """A starter of the first release that was set up, worked in, updated and set up again; and its programs' folder."""
    root = first_release_starter(tmp_path_factory.mktemp("repository"))
    write(root, {"vendor/stack_grader-0.1.0-py3-none-any.whl": zipped(FIRST_WHEEL), "solution.py": CORRECT})
    tools = root / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    sh(sys.executable, "-m", "venv", "--without-pip", ".venv", cwd=root, check=True)
    install = (tools / "python", next(wheels.glob("pip-*")) / "pip", "install", "--no-index", "--find-links", wheels)
    sh(*install, *root.glob("vendor/*"), check=True)
    assert main(["starter", "--update", str(root), "--exercise", "hanoi"]) == 0
    sh(*install, "-r", "requirements.txt", cwd=root, check=True)
    yield root, tools
    shutil.rmtree(root)


def test_after_an_update_pip_installs_the_new_grader_and_pytest_grades_the_work(student, tmp_path):
    root, tools = student
    assert "src [3, 2, 1]" in sh(tools / "python", "hanoi/solution.py", cwd=root).stdout
    out = sh(tools / "pytest", cwd=root).stdout
    assert (out.count("without moving"), "move-not-allowed" in out, "pip install" in out) == (1, True, False), out
    for source, status in ((CORRECT, 0), (with_body("import os; os._exit(0)"), 1), ("import os; os._exit(0)", 1)):
        write(root, {"hanoi/solution.py": source})
        assert sh(tools / "pytest", cwd=root / "hanoi").returncode == status

    # An installed copy makes the same kit as a checkout.
    sh(tools / "grader", "starter", "--out", tmp_path, check=True)
    assert (tmp_path / wheel()[0]).read_bytes() == wheel()[1]


def report_on_a_set(tools, folder, **environment):
    done = sh(tools / "python", "-m", "grader", "check", "set.py", "--format", "json", cwd=folder, env=environment)
    assert (done.returncode, "'z'" in done.stdout) == (0, True), done.stderr
    return done.stdout


def test_a_student_with_no_builder_and_a_fresh_cache_gets_the_instructors_report(student, tmp_path):
    tools, folder = student[1], write(tmp_path, {"set.py": PRINTS_A_SET})
    assert sh(tools / "python", "-c", "import componentize_py").returncode
    theirs = report_on_a_set(tools, folder, GRADER_CACHE=tmp_path / "cache")
    assert theirs == run("check", "set.py", "--format", "json", cwd=folder).stdout
    shutil.rmtree(tmp_path)


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs git and a clone")
def test_an_install_from_a_git_url_gives_one_report_from_two_fresh_caches(student, tmp_path):
    names = sh("git", "ls-files", "-co", "--exclude-standard", "--", ":!tests", cwd=ROOT).stdout.splitlines()
    source = write(tmp_path / "source", {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()})
    assert not list(source.rglob("*.wasm"))
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        sh("git", "-c", "user.name=Ada", "-c", "user.email=ada@example.invalid", *words, cwd=source, check=True)
    pip("install", "--no-deps", "--target", tmp_path / "site", f"git+{source.as_uri()}")
    assert len(list(tmp_path.glob("site/grader/**/image-*.wasm"))) == 1
    write(tmp_path, {"set.py": PRINTS_A_SET})

    def report(cache):
        return report_on_a_set(student[1], tmp_path, GRADER_CACHE=tmp_path / cache, PYTHONPATH=tmp_path / "site")

    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(report, "ab"))) == 1
    shutil.rmtree(tmp_path, ignore_errors=True)


def test_pytest_6_runs_other_projects_and_tells_a_starter_what_it_needs(student, tmp_path):
    root, tools = student
    pip("install", "--target", tmp_path / "old", "pytest==6.2.5")
    command, old = (tools / "python", "-m", "pytest", "--assert=plain"), {"PYTHONPATH": tmp_path / "old"}
    done = sh(*command, cwd=write(tmp_path / "other", {"test_it.py": "def test_it(): pass"}), env=old)
    assert (done.returncode, "pytest-6" in done.stdout) == (0, True), done.stderr
    assert "needs pytest 7" in sh(*command, cwd=root, env=old).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the platform is Linux")
@pytest.mark.parametrize("is_offline", [True, False])
def test_gradescope_runs_the_real_scripts(cli, tmp_path, built_image, wheels, is_offline):
    root = tmp_path / "autograder"
    cli("bundle", "gradescope", "--out", tmp_path / "upload.zip")
    with zipfile.ZipFile(tmp_path / "upload.zip") as bundle:
        bundle.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    # With the image there already, setup.sh need not spend time on compiling it.
    built = (built_image, built_image.with_suffix(".seal"))
    write(root / "grader-cache", {path.name: path.read_bytes() for path in built}).chmod(0o700)
    environment = NO_INDEX | {"AUTOGRADER_ROOT": root}
    if is_offline:
        shutil.copytree(wheels, root / "source/wheels")
    else:
        environment["PIP_FIND_LINKS"] = wheels  # In place of the index.
    sh("bash", root / "source/setup.sh", env=environment, check=True)

    def results_for(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write(root / "submission", files)
        sh("bash", "run_autograder", cwd=root, env=environment)
        return json.loads((root / "results/results.json").read_text())

    for files, score in SUBMISSIONS[: None if is_offline else 1]:
        results = results_for(files)
        assert results["score"] == sum(test["score"] for test in results["tests"]) == score
        assert (results["output_format"], len(results["tests"])) == ("text", 10)

    if is_offline:
        (example,) = root.glob("grader-python/lib/*/site-packages/grader/exercise/template/examples/passed/*.py")
        example.write_text(with_body("pass"))
        broken = sh("bash", root / "source/setup.sh", env=environment)
        assert (bool(broken.returncode), "SETUP FAILED" in broken.stderr) == (True, True)
        shutil.rmtree(root / "grader-python")
        assert "score" not in results_for({"solution.py": CORRECT})
    shutil.rmtree(tmp_path)


def test_classroom50_runs_the_real_script(cli, tmp_path, wheels):
    cli("bundle", "classroom50", "--out", bundle := tmp_path / "bundle")
    shutil.copytree(wheels, bundle / "wheels")
    # The script installs afresh each time, so after the first only the step that it hands over to is run.
    arguments = [bundle / "autograder.py"]
    for files, score in SUBMISSIONS:
        checkout = write(tmp_path / "checkout", files | PLANTED | {"result.json": '{"score": 99}'})
        sh(sys.executable, *arguments, cwd=checkout, env=NO_INDEX | PLATFORM, check=True)
        result = json.loads((checkout / "result.json").read_text())
        assert result["score"] == sum(test["score"] for test in result["tests"]) == score
        assert (result["schema"], result["max-score"]) == ("classroom50/result/v1", 100)
        assert (result["review"], (checkout / "ran").exists()) == (PLATFORM["COMMIT_URL"], False)
        shutil.rmtree(checkout)
        arguments = ["-I", "-m", "grader.platforms.classroom50", bundle / "exercise"]
    shutil.rmtree(tmp_path)
