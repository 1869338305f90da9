"""`grader new`"""

from argparse import Namespace
from pathlib import Path

import yaml

from grader.authoring.inference import Inference
from grader.cli import PASSED
from grader.common.errors import UsageError
from grader.common.files import read_tree, write_new
from grader.common.text import printable
from grader.exercise.document import FILE_NAME, TEMPLATE
from grader.exercise.languages import language_of
from grader.exercise.loading import load_exercise
from grader.exercise.schema import SCHEMA
from grader.model.protocol import LanguageName
from grader.submission.reading import read_with_imports

_EDITOR_HINT = f"# yaml-language-server: $schema={SCHEMA.with_suffix('.schema.json').name}\n"


def run(options: Namespace) -> int:
    if options.call and not options.model:
        raise UsageError('--call helps --from, as in --from model.py --call \'hanoi(n, "A", "C", "B")\'')
    files = _from_model(options.model, options.call) if options.model else read_tree(TEMPLATE)
    write_new(options.folder, files | {"exercise.schema.json": SCHEMA.read_bytes()})
    written = options.folder / FILE_NAME
    if options.model:
        lines = files[FILE_NAME].decode().removeprefix(_EDITOR_HINT).splitlines()
        print(printable(f"Wrote {written}, by which {options.model.name} gets full marks:"))
        print("", *(f"  {printable(line)}" for line in lines), "", sep="\n")
        print("Sizes, points and the statement can be changed there. Check your edits with `grader verify`.")
    else:
        print(printable(f"Wrote {written}, a statement and examples. Check your edits with `grader verify`."))
    return PASSED


class _Dumper(yaml.SafeDumper):
    """Writes a new line as "\\n", which an author can read and edit."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, '"' if "\n" in value else style)


def _from_model(path: Path, call: str | None) -> dict[str, bytes]:
    if language_of(path.name) is LanguageName.CPP:
        raise UsageError(
            "--from reads only Python. For C++, leave it out, and set `language: cpp` and your `call` or `script`"
        )
    model, imported = read_with_imports(path, load_exercise())
    settings = {"schema_version": 1, **Inference(model).settings(call)}
    if imported:
        settings["provides"] = list(imported)
    # Plain lists go on one line. So would the whole file, if it had only plain values.
    is_nested = any(isinstance(value, list | tuple | dict) for value in settings.values())
    text = yaml.dump(
        settings,
        None,
        _Dumper,
        default_flow_style=None if is_nested else False,
        sort_keys=False,
        allow_unicode=True,
        width=200,
    )
    files = {name: content.encode() for name, content in imported.items()}
    return files | {FILE_NAME: (_EDITOR_HINT + text).encode(), f"examples/passed/{path.name}": path.read_bytes()}
