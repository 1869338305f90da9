"""The wasmtime settings, which must be the same when the image is compiled and when it is loaded."""

import platform
import sys
from pathlib import Path

import wasmtime
from wasmtime.component import Component

WASM_STACK_BYTES = 2 * 2**20
"""Enough for Python's usual thousand levels of recursion, even where each level passes through C."""


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    # Fuel alone stops a guest. Epochs could too, but their checks double the cost of a Python call.
    config.consume_fuel = True
    config.max_wasm_stack = WASM_STACK_BYTES
    config.cranelift_nan_canonicalization = True
    if sys.platform == "linux" and platform.machine() == "x86_64":
        # A named target uses no optional instructions, so a cache made in one container works in the next.
        config.target = "x86_64-unknown-linux-gnu"
    return wasmtime.Engine(config)


def compile_image(source: str, target: str) -> None:
    Path(target).write_bytes(Component.from_file(new_engine(), source).serialize())
