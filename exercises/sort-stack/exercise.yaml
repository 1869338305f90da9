schema_version: 1
title: Sort a stack
statement: statement.md
examples: ../../submissions_example/sort-stack
call: solve(n, src, buf, dest)
stacks: [src, buf, dest]
item: item
start: {shuffled: src}
seed: 1
goal: {tower: dest}
rules: {order: any, moves: any}
# Enough for an insertion sort at its worst.
budget: n*n
sizes: 1-8,12,20
points: {solved: 7, optimal: 3}
limits: {size: 1000}
hints:
  one-at-a-time: An item cannot wait in a variable while others move. Park it on a stack.
