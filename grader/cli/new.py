"""`grader new`"""

from argparse import Namespace
from pathlib import Path
from typing import Any

import yaml

from grader.authoring.inference import Inference
from grader.cli import PASSED
from grader.common.errors import UsageError
from grader.common.files import read_tree, write_new
from grader.common.text import printable
from grader.exercise.document import FILE_NAME, TEMPLATE
from grader.exercise.languages import PYTHON, language_of
from grader.exercise.loading import load_exercise
from grader.exercise.schema import SCHEMA
from grader.submission.reading import read_with_imports

_EDITOR_HINT = f"# yaml-language-server: $schema={SCHEMA.with_suffix('.schema.json').name}\n"


def run(options: Namespace) -> int:
    if options.model:
        _from_model(options.folder, options.model, options.call, options.provides)
        return PASSED
    if options.call:
        raise UsageError('--call helps --from, as in --from model.py --call \'hanoi(n, "A", "C", "B")\'')
    if options.provides:
        raise UsageError("--provides helps --from, as in --from model.py --provides helpers.py")
    _write(options.folder, read_tree(TEMPLATE))
    written = options.folder / FILE_NAME
    print(printable(f"Wrote {written}, a statement and examples. Check your edits with `grader verify`."))
    return PASSED


def _write(folder: Path, files: dict[str, bytes]) -> None:
    write_new(folder, files | {"exercise.schema.json": SCHEMA.read_bytes()})


def _from_model(folder: Path, path: Path, call: str | None, provided_paths: list[Path]) -> None:
    if (language := language_of(path.name) or PYTHON) != PYTHON:
        keys = f"`language: {language.name}` and your `call` or `script`"
        raise UsageError(f"--from reads only Python. For {language.title}, leave it out, and set {keys}")
    if path.name in (each.name for each in provided_paths):
        raise UsageError(printable(f"students get what is provided, and {path.name} is the solution; leave it out"))
    hanoi = load_exercise()
    model, imported = read_with_imports(path, hanoi)
    provided = {each.name: read_with_imports(each, hanoi)[0].files[each.name] for each in provided_paths}
    # A module that the model imports may be the solution itself, so it stays with the model unless it is provided.
    private = {name: text for name, text in imported.items() if name not in provided}

    settings = {"schema_version": 1, **Inference(model._replace(files=model.files | provided)).settings(call)}
    if provided:
        settings["provides"] = list(provided)
    text = _as_yaml(settings)
    files = {name: content.encode() for name, content in provided.items()}
    files[FILE_NAME] = (_EDITOR_HINT + text).encode()
    _write(folder, files | _example(path, private, hanoi.task.file))

    print(printable(f"Wrote {folder / FILE_NAME}, by which {path.name} gets full marks:"))
    print("", *(f"  {printable(line)}" for line in text.splitlines()), "", sep="\n")
    for name in private:
        print(printable(f"Students do not get {name}. Unless it holds the solution, you can add --provides {name}."))
    print("Sizes, points and the statement can be changed there. Check your edits with `grader verify`.")


def _example(model: Path, private: dict[str, str], usual_name: str) -> dict[str, bytes]:
    """The model as the first example. With modules of its own it is a folder, in which its name marks it out."""
    if not private:
        return {f"examples/passed/{model.name}": model.read_bytes()}
    files = {name: text.encode() for name, text in private.items()}
    files[model.name if usual_name in private else usual_name] = model.read_bytes()
    return {f"examples/passed/{model.stem}/{name}": content for name, content in files.items()}


class _Dumper(yaml.SafeDumper):
    """Writes a new line as "\\n", which an author can read and edit."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, '"' if "\n" in value else style)


def _as_yaml(settings: dict[str, Any]) -> str:
    # Plain lists go on one line. So would the whole file, if it had only plain values.
    is_nested = any(isinstance(value, list | tuple | dict) for value in settings.values())
    flow_style = None if is_nested else False
    return yaml.dump(
        settings, None, _Dumper, default_flow_style=flow_style, sort_keys=False, allow_unicode=True, width=200
    )
