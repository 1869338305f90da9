"""Python submissions, run by CPython compiled to WebAssembly.

program   which runs to make of one submission, and when to start afresh
attempt   one run: its messages, and how it ended
decoder   checks whatever a guest sends
image     the guest as one portable file
guest/    what runs inside
"""
