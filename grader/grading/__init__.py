"""One submission from start to finish.

grade         marks it with core/, and only then asks feedback/ for words
faults        when the exercise is to blame, and so there is no score
requirements  the one place where a watched run touches a score
"""
