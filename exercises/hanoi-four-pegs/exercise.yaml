schema_version: 1
extends: hanoi
title: Hanoi with four stacks
statement: statement.md
examples: ../../submissions_example/hanoi-four-pegs
call: solve(n, src, buf1, buf2, dest)
stacks: [src, buf1, buf2, dest]
# The Frame-Stewart numbers: the least, over k < n, of twice the entry for k plus 2**(n - k) - 1.
optimum: [1, 3, 5, 9, 13, 17, 25, 33, 41, 49, 65, 81, 97, 113, 129, 161, 193, 225, 257, 289, 321, 385, 449, 513]
