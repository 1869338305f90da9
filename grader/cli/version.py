"""`grader --version`"""

from importlib import metadata

from grader.languages.python import image


def version() -> str:
    """Two graders that say the same here give the same reports."""
    try:
        release = metadata.version("stack-grader")
    except metadata.PackageNotFoundError:
        release = "(not installed)"
    built = image.shipped(image.source_fingerprint())
    return f"stack-grader {release}, image {built.stem.removeprefix('image-') if built else 'not built yet'}"
