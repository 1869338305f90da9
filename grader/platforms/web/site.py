"""The static site: a page, its worker, and one zip of all the Python that the worker runs."""

import base64
import json
import mimetypes
import re
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import yaml
from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from grader.common.errors import UsageError
from grader.common.files import read_tree, write_atomically, write_new
from grader.common.text import printable
from grader.core.fuel import submission_seconds
from grader.exercise.model import Exercise
from grader.formats.html import PAGES, script_digest
from grader.formats.statement import statement
from grader.languages.python.stub import lone_stub
from grader.platforms.contents import EXERCISE_PATH, PACKAGE, exercise_files, without_hidden
from grader.platforms.packing import zipped
from grader.platforms.web import pyodide

_HERE = Path(__file__).parent
_LIBRARIES = ("jinja2", "markupsafe")
_RUN_IN_THE_WORKER = re.compile(
    r"(?!exercise/template/|sandbox/wasmtime/|languages/cpp/)"
    r"((common|core|exercise|submission|sandbox|languages|feedback|grading|formats)/.*\.py|formats/pages/.*"
    r"|(platforms/(web/)?)?__init__\.py|platforms/web/checker\.py)"
)
_MANIFEST = ".grader-site"
_SPARE_SECONDS = 5


def write(folder: Path, exercise: Exercise, pyodide_path: Path | None) -> None:
    """A site that the grader wrote before is renewed, so that its address, and what students have typed, stay."""
    contents = files(exercise, pyodide.read(pyodide_path) if pyodide_path else None)
    contents[_MANIFEST] = "".join(f"{pyodide.checksum(each)} {name}\n" for name, each in contents.items()).encode()
    manifest = folder / _MANIFEST
    lines = manifest.read_text("utf-8").splitlines() if manifest.is_file() else []
    ours = {name: checksum for checksum, _, name in (line.partition(" ") for line in lines) if name in contents}
    ours = {name: checksum for name, checksum in ours.items() if (folder / name).is_file()}
    for name, checksum in ours.items():
        if pyodide.checksum((folder / name).read_bytes()) != checksum:
            raise UsageError(
                f"{folder / name} has been edited, so nothing was written; move it, or choose another folder"
            )
    renewed = [*ours, *[_MANIFEST] * bool(lines)]
    write_new(folder, {name: content for name, content in contents.items() if name not in renewed})
    for name in renewed:
        write_atomically(folder / name, contents[name])


def files(exercise: Exercise, own_pyodide: dict[str, bytes] | None) -> dict[str, bytes]:
    if exercise.task.language.is_compiled:
        title = exercise.task.language.title
        raise UsageError(f"a browser can check only Python; for {title}, give students `grader starter`")
    python = zipped(_python(exercise))
    settings = {
        "name": exercise.name,
        "file": exercise.task.file,
        "stub": lone_stub(exercise),
        "mostSeconds": submission_seconds(exercise.rubric) + _SPARE_SECONDS,
        "mostBytes": 2**25,
        "downloads": [
            {"name": "grader.zip", "from": ["./"], "size": len(python), "integrity": pyodide.checksum(python)},
            *(
                {
                    "name": name,
                    "from": ["pyodide/"] if own_pyodide else pyodide.ADDRESSES,
                    "size": size,
                    "integrity": digest,
                }
                for name, (size, digest) in pyodide.FILES.items()
            ),
        ],
    }
    static = read_tree(_HERE / "static")
    return {
        **static,
        "index.html": _page(static["index.html"], exercise, settings, "" if own_pyodide else pyodide.CDN),
        "page.css": (PAGES / "common.css").read_bytes() + static["page.css"],
        **{path.name: path.read_bytes() for path in sorted((PACKAGE / "sandbox" / "browser").glob("*.js"))},
        "codemirror.js": (_HERE / "codemirror" / "codemirror.js").read_bytes(),
        "grader.zip": python,
        "licences.txt": _licences(),
        ".nojekyll": b"",  # Or else GitHub Pages takes the site for a blog's source.
        **{f"pyodide/{name}": content for name, content in (own_pyodide or {}).items()},
    }


def _page(template: bytes, exercise: Exercise, settings: dict[str, object], other_host: str) -> bytes:
    # A report is shown in a frame, which is under this policy as well as its own.
    report_script = script_digest("report")
    policy = (
        f"default-src 'none'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
        f"script-src 'self' '{report_script}'; worker-src 'self'"
    )
    text = Markup(_statement(exercise))
    values = {"exercise": exercise, "statement": text, "settings": settings, "policy": policy, "other_host": other_host}
    return (
        Environment(autoescape=True, undefined=StrictUndefined).from_string(template.decode()).render(values).encode()
    )


def _statement(exercise: Exercise) -> str:
    """As HTML, less its title. Any HTML of the author's stays text."""
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(statement(without_hidden(exercise)).partition("\n")[2])
    for picture in (child for token in tokens for child in token.children or () if child.type == "image"):
        assert exercise.statement
        home, address = exercise.statement.parent.resolve(), str(picture.attrs["src"])
        path, kind = (home / unquote(address)).resolve(), mimetypes.guess_type(address)[0] or ""
        if not (kind.startswith("image/") and path.is_relative_to(home) and path.is_file()):
            raise UsageError(printable(f"the site can show only a picture that is in {home}; put {address} there"))
        picture.attrs["src"] = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def _python(exercise: Exercise) -> dict[str, bytes]:
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in sorted(PACKAGE.rglob("*.*"))}
    found = {f"grader/{name}": path.read_bytes() for name, path in paths.items() if _RUN_IN_THE_WORKER.fullmatch(name)}
    for library in _LIBRARIES:
        spec = find_spec(library)
        assert spec and spec.origin
        found |= {f"{library}/{path.name}": path.read_bytes() for path in sorted(Path(spec.origin).parent.glob("*.py"))}
    public = exercise_files(exercise, with_hidden=False)
    settings = json.dumps(yaml.safe_load(public.pop(EXERCISE_PATH))).encode()
    return found | public | {Path(EXERCISE_PATH).with_suffix(".json").as_posix(): settings}


def _licences() -> bytes:
    parts = [
        f"Pyodide {pyodide.VERSION}\n\nMozilla Public License 2.0: https://mozilla.org/MPL/2.0/\n"
        "Its source, and the licences of Python and the rest that it holds: https://github.com/pyodide/pyodide\n"
    ]
    for library in _LIBRARIES:
        texts = (each.read_text("utf-8") for each in metadata.files(library) or () if each.name.startswith("LICENSE"))
        parts.append(f"{library} {metadata.version(library)}\n\n{''.join(texts)}")
    return "\n".join([*parts, (_HERE / "codemirror" / "licences.txt").read_text("utf-8")]).encode()
