"""The host's side of the sandbox: CPython compiled to WebAssembly, run by wasmtime.

build, image   make the guest once, and keep it in a cache
instance       one live guest, on a thread of its own, with fuel and memory limits
system         all that a guest can reach of the outside
messages       checks whatever a guest sends
attempt        one call of a guest: its messages, its fuel, its ending
session        one submission: which calls to make, and when to start afresh
"""
