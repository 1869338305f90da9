"""Runs a WebAssembly component under wasmtime.

engine     the settings, and the image compiled under them
cache      large files that are built once
instance   one live guest, on a thread of its own, with fuel and memory limits
system     all that a guest can reach of the outside
"""
