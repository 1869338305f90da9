"""Turns a student's files into source text."""

import codecs
import os
import re
import stat
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tokenize import detect_encoding

from grader.common.errors import UsageError
from grader.common.text import is_text_encoding, listed, printable
from grader.core.words import Code
from grader.exercise.languages import PYTHON, Language, language_of, language_of_files
from grader.exercise.model import Exercise
from grader.submission import foreign, notebooks
from grader.submission.model import Missing, Refused, Submission
from grader.submission.tree import EXERCISE_COPY, File, file_on_disk, folder_on_disk

MOST_NOTEBOOK_BYTES = 20 * 2**20  # Mostly pictures in saved output, which are not counted as source.


def read_submission(path: Path, exercise: Exercise) -> Submission:
    """The file or folder that the user named. A path that cannot be a submission is the user's mistake."""
    name = Path(os.path.abspath(path)).name  # noqa: PTH100 (`resolve` would follow links)
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            return assemble(name, folder_on_disk(name, path.resolve()).files(), exercise)
        if path.is_symlink() or not stat.S_ISREG(mode):
            raise UsageError(printable(f"{path} is a link or a special file; give the path of the file itself"))
        # The user has named this file, so it counts as code whatever its name ends with.
        return assemble(name, [(name, file_on_disk(name, path))], exercise, are_named=True)
    except Refused as refusal:
        return Submission(printable(name), {}, refusal)
    except OSError as error:
        raise UsageError(printable(f"{error.filename or path}: {error.strerror}")) from None


def read_for_self_check(path: Path, exercise: Exercise) -> Submission:
    """Here a starter without its answer file is like any other path that is not there."""
    submission = read_submission(path, exercise)
    if isinstance(submission.refusal, Missing):
        raise UsageError(submission.refusal.message)
    return submission


def read_with_imports(path: Path, exercise: Exercise) -> tuple[Submission, dict[str, str]]:
    """An instructor's own file, and also by themselves the files beside it that it imports."""
    if path.is_dir():
        raise UsageError(printable(f"{path} is a folder; give the file that holds the solution"))
    name, files, refusal, _ = read_submission(path, exercise)
    if refusal:
        raise UsageError(refusal.message)
    name, text = next(iter(files.items()))
    imported: dict[str, str] = {}
    texts = [text]
    for each in texts:
        for module in re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)", each):
            beside = path.with_name(f"{module}.py")
            if beside.name not in (name, *imported) and beside.is_file():
                imported |= (found := read_submission(beside, exercise).files)
                texts += found.values()
    return Submission(name, files | imported), imported


def assemble(name: str, files: list[tuple[str, File]], exercise: Exercise, *, are_named: bool = False) -> Submission:
    """Each file comes with its path from the top of the submission."""
    try:
        return _read_sources(own_files(files, exercise), exercise, are_named)._replace(name=printable(name))
    except Refused as refusal:
        return Submission(printable(name), {}, refusal)


def own_files(files: list[tuple[str, File]], exercise: Exercise) -> list[tuple[str, File]]:
    """Less those for other exercises. If that is all there is, the submission is refused."""
    if sum("/" in path for path, _ in files) < 2 and not any(path.endswith(EXERCISE_COPY) for path, _ in files):
        return files
    from grader.submission.starters import for_exercise

    return for_exercise(files, exercise)


def source_name(path: str) -> str:
    """Notepad and some mail programs save hanoi.py as hanoi.py.txt."""
    return printable(path[:-4] if path.lower().endswith((".py.txt", ".cpp.txt", ".c.txt")) else path)


def _read_sources(files: list[tuple[str, File]], exercise: Exercise, are_named: bool) -> Submission:
    limits = exercise.limits
    language = _language_of(files, exercise)
    sources = sorted((pair for pair in files if are_named or language.is_code(pair[0])), key=lambda pair: pair[0])
    if not sources:
        others = f", only {listed(sorted(path for path, _ in files))}" if files else ""
        raise Refused(Code.MISSING_FUNCTION, f"The submission has no {language.file_kinds}{others}.")
    if len(sources) > limits.source_files:
        raise Refused(
            Code.SOURCE_LIMIT,
            f"The submission has {len(sources):,} {language.title} files; the limit is {limits.source_files:,}.",
        )
    texts: dict[str, str] = {}
    unreadable, misread = [], []
    room, notebook_room = limits.source_kb * 1000, MOST_NOTEBOOK_BYTES
    for path, file in sources:
        most = max(notebook_room, room)
        if file.size > most or len(content := file.read(most + 1)) > most:
            raise _too_large(path, most // 1000 if path.lower().endswith(".ipynb") else limits.source_kb)
        is_notebook = language == PYTHON and notebooks.is_notebook(path, content[:2000])
        found, is_whole = {}, True
        try:
            if is_notebook:
                notebook_room -= len(content)
                found = {name: _normalised(text) for name, text in notebooks.read_notebook(path, content).items()}
            elif len(content) <= room or foreign.kind_of_bytes(content):
                found[path], is_whole = _decoded(path, content, language, exercise.encoding)
            else:
                room = -1
        except Refused as refusal:
            unreadable.append((path, refusal))
            notebook_room -= len(content) * (not is_notebook)
        room -= sum(map(len, found.values()))
        if room < 0:
            raise _too_large(path, limits.source_kb)
        for name, text in found.items():
            name = source_name(name)
            while name in texts:  # Both hanoi.py and hanoi.py.txt, or one name twice in an archive.
                name = f"again/{name}"
            texts[name] = text
            if not is_whole:
                misread.append(name)
    # A stray file that cannot be read is no reason to refuse the rest.
    for path, why in unreadable:
        if not texts or path.lower() == exercise.task.file.lower():
            raise why
    return Submission("", texts, misread=tuple(misread))


def _language_of(files: list[tuple[str, File]], exercise: Exercise) -> Language:
    """Python comes first, but a script beside a C++ project, which does not even seem to answer, is not the work."""
    language = exercise.task.language_for(path for path, _ in files)
    others = [(path, file) for path, file in files if language_of(path) not in (PYTHON, None)]
    if language != PYTHON or exercise.task.fixed_language or not others:
        return language
    most = exercise.limits.source_kb * 1000
    answering = [
        path
        for path, file in files
        if language_of(path) and exercise.seems_answered_in(file.read(most).decode("latin-1").replace("\0", ""))
    ]
    is_surely_not_python = answering and not any(path.lower().endswith(".ipynb") for path, _ in files)
    return language_of_files(answering) if is_surely_not_python else language


def _too_large(path: str, kilobytes: int) -> Refused:
    return Refused(Code.SOURCE_LIMIT, f"With {path}, the submission is larger than the limit of {kilobytes:,} kB.")


def _decoded(path: str, content: bytes, language: Language, encoding: str) -> tuple[str, bool]:
    """The text, and whether every byte of it could be read."""
    if not (kind := foreign.kind_of_bytes(content)):
        text, is_whole = _as_text(path, content, language, encoding)
        if not (kind := foreign.kind_of_text(text, language)):
            return _normalised(text), is_whole
    advice = f"Send the code as plain text in a {language.suffixes[0]} file."
    raise Refused(Code.UNREADABLE, f"{path} is {kind}, not {language.title} source. {advice}")


def _as_text(path: str, content: bytes, language: Language, encoding: str) -> tuple[str, bool]:
    """In the encoding that the file states, or else as UTF-8; or failing that in the exercise's `encoding`."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace"), True
    if b"\0" in content:
        raise Refused(Code.UNREADABLE, f"{path} is a binary file, not source code.")
    has_coding_line = language == PYTHON and not content.startswith(codecs.BOM_UTF8)
    stated = _coding_line(path, content) if has_coding_line else "utf-8-sig"
    for each in (stated, encoding or stated):
        with suppress(UnicodeError):
            return content.decode(each), True
    return content.decode(stated, "replace"), False


def _coding_line(path: str, content: bytes) -> str:
    """UTF-8 if there is none."""
    ascii_only = content[:1000].decode("ascii", "ignore").encode()
    with suppress(SyntaxError):
        encoding, _ = detect_encoding(BytesIO(ascii_only).readline)
        if is_text_encoding(encoding):
            return encoding
    raise Refused(Code.UNREADABLE, f"{path} has a coding line that does not fit it; remove it, and save as UTF-8.")


def _normalised(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
