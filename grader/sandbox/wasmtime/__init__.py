"""Runs WebAssembly under wasmtime.

engine        the settings, and what is compiled under them
threads       what guests run on
instance      a live component, such as Python's guest, with fuel and memory limits
system        all that a component can reach of the outside
command       a WASI command, such as the C++ compiler
memory_files  all that a command can reach
gathering     its standard output
module        what the compiler has made of a student's code
"""
