"""Python's guest as it runs on this computer. A browser has no wasmtime, and brings a machine of its own."""

from pathlib import Path

from grader.common.errors import GraderError
from grader.languages.python import image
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


MACHINE = WasmtimeMachine(python_image)
