# yaml-language-server: $schema=exercise.schema.json
schema_version: 1
title: Move the pile
statement: statement.md
call: solve(n, src, buf, dest)
stacks: [src, buf, dest]
item: plate

# Each is one of tower, inverted, shuffled, scattered or given.
start: {tower: src}
goal: {tower: dest}

rules:
  order: any  # or smaller-on-top
  moves: any  # or a list, like [src -> buf, buf <-> dest]

# A formula in n, a list, or shortest. Write `budget` instead to allow more than the fewest moves.
optimum: 2*n - 1

sizes: 1-5
points: {solved: 7, optimal: 3}

hints:
  not-optimal: Does every plate have to visit buf?
