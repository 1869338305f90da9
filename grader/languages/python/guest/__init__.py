"""What runs inside the sandbox, on the standard library alone. The host neither imports nor trusts it.

app, in_browser  the entry points
serving          answers a request
run              one case: load the code, set it going, read the answer, and say how it ended
source           the student's files, by way of `parsing` and `notebooks`
loader           runs their top level
calling          makes the exercise's call; `first_call` finds its place in a running program
script           what a whole program meets at the end of its input, and as it exits
stack, answers   moves on the stacks, and moves that are returned
recorder         sends the trace
endings          an error, as facts for the host
sharing          whether the next case may have the same instance

world, stand_ins, files, console  make this an ordinary Python, with nothing of the host in it

inspection/      facts for feedback and requirements; only `serving` imports it
"""
