"""The languages as they run on this computer."""

from functools import partial

from grader.languages.program import Language
from grader.languages.python import image
from grader.languages.python.program import PythonProgram
from grader.machines.wasmtime.cache import PortableImage
from grader.machines.wasmtime.instance import WasmtimeMachine


def python_image() -> PortableImage:
    fingerprint = image.source_fingerprint()
    shipped = image.shipped(fingerprint)
    return PortableImage(shipped.name, lambda folder: shipped) if shipped else PortableImage(fingerprint, image.build)


PYTHON_MACHINE = WasmtimeMachine(python_image)
python: Language = partial(PythonProgram, PYTHON_MACHINE)
