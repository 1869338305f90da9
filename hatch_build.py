"""Puts the sandbox's portable image in the wheel. An editable install gets it in the checkout, where git ignores it."""

import tempfile
from pathlib import Path
from runpy import run_path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HOME = "grader/languages/python"


class BuildImage(BuildHookInterface):
    def initialize(self, version, build_data):
        image = run_path(str(Path(self.root, _HOME, "image.py")))
        self._scratch = tempfile.TemporaryDirectory()
        built = image["shipped"](image["source_fingerprint"]())
        if version == "editable":
            build_data["dependencies"].append(self.config["builder"])  # For after the guest has been edited.
            if not built:
                image["renew"]()
        else:
            built = built or image["build"](Path(self._scratch.name))
            build_data["force_include"][str(built)] = f"{_HOME}/{built.name}"

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
