"""The languages as they run on this computer."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from grader.common.errors import GraderError
from grader.core.program import Language
from grader.core.protocol import LanguageName
from grader.languages.python import image
from grader.sandbox.wasmtime import engine
from grader.sandbox.wasmtime.instance import WasmtimeMachine


def python_image() -> Path:
    if shipped := image.shipped(image.source_fingerprint()):
        return shipped
    from grader.common.progress import building

    try:
        with building("the image of the edited guest"):
            return image.renew()
    except (RuntimeError, OSError) as error:
        raise GraderError(f"the sandbox could not be built ({error})") from None


def optimise_python() -> None:
    """Before long work. It only saves time, so any trouble is left for the work itself to meet and report."""
    with suppress(GraderError):
        engine.optimise(python_image())


PYTHON_MACHINE = WasmtimeMachine(python_image)


def language(name: LanguageName) -> Language:
    """Whoever uses one imports nothing of the other."""
    if name is LanguageName.CPP:
        from grader.languages.cpp.program import CppProgram

        return CppProgram
    from grader.languages.python.program import PythonProgram

    return partial(PythonProgram, PYTHON_MACHINE)


def prepare_for_long_work(name: LanguageName) -> None:
    if name is LanguageName.CPP:
        from grader.languages.cpp import toolchain

        toolchain.prepare()
    else:
        optimise_python()
        PYTHON_MACHINE.prepare()
