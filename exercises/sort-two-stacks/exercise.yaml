schema_version: 1
title: Sort with one spare stack
statement: statement.md
examples: ../../submissions_example/sort-two-stacks
call: solve(src, dest)
stacks: [src, dest]
item: item
start: {shuffled: src}
seed: 1
goal: {tower: dest}
rules: {order: any, moves: any, hand: 1}
# Enough for an insertion sort at its worst.
budget: n*n
sizes: 1-8,12,20
points: {solved: 7, optimal: 3}
limits: {size: 1000}
