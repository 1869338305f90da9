"""Runs a WebAssembly component under wasmtime.

engine     the settings
cache      the image, compiled for this computer
instance   one live guest, on a thread of its own, with fuel and memory limits
system     all that a guest can reach of the outside
"""
