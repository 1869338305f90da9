"""Marking, with no guess in it. Student code only reports its pushes and pops, and these modules decide.

Read them in this order:

words     the fixed words: how a run can stop, what went wrong, and why
puzzle    stacks, rules and goals; a case, and an exercise's whole rubric
trace     the pushes and pops of one run, as a string
judge     replays a trace and says what it amounts to; `hand` is its variant for items held in a variable
shortest  how few moves a puzzle needs
fuel      how much work a case may do
program   all that a language must offer to be marked
outcome   one run of one case, judged; `overlapping` does that on a second core
score     from outcomes to points, rounded as `points` says
grade     runs every case, in each way that there is
report    what the user gets

Nothing here reads a file, runs a sandbox or words a sentence.
"""
