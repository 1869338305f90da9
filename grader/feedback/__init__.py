"""Every guess about a student's code. It reasons about an Inspector's facts, and nothing here changes a score.

advice     the stages, in order
problems   which failures to speak of, and a watched run of each
where      a chain of calls, folded to fit a report
stuck      the loop that never ends, and the moves that a trap lost
recursion  recursion that never ends
signature  a function that is missing, misnamed or takes other parameters
idle       why a line that makes a move never ran
waste      the first move that a long solution need not have made
patterns   what shows across sizes
repair     the small edit that mends the code
causes     weighs all that evidence, and gives a `diagnosis`
explain    turns problems into findings, with `wording` and `hints`
replays    cases for a page to play
"""
