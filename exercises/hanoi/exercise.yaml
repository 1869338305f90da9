schema_version: 1
title: Tower of Hanoi
statement: statement.md
examples: ../../submissions_example/hanoi
call: solve(n, src, buf, dest)
stacks: [src, buf, dest]
item: disk
start: {tower: src}
goal: {tower: dest}
rules: {order: smaller-on-top, moves: any}
optimum: 2**n - 1
# Not 0: many correct solutions stop their recursion at n == 1.
sizes: 1-10
points: {solved: 7, optimal: 3}
