"""Python submissions, run by CPython compiled to WebAssembly.

program    the two ways to run a submission for marks
session    one submission's guest: sends it requests, and starts it afresh when need be
protocol   what the host and the guest say to each other
decoder    checks what a guest says of a run
image      the guest as one portable file
native     that file under wasmtime
guest/     what runs inside

inspector  facts for feedback and requirements
records    checks those facts
stub       the file that a student starts from
"""
