schema_version: 1
extends: hanoi
name: stored
title: Every key of format 1
call: solve(n, src, buf, dest)
stacks: [src, buf, dest]
item: ring
start: {tower: src}
goal: {tower: dest}
seed: 3
rules: {order: smaller-on-top, moves: [src <-> buf, buf <-> dest, src -> dest, dest -> src]}
optimum: 2**n - 1
sizes: 1-3
points: {solved: 1.5, optimal: 0.25}
limits: {fuel: 20000000000, memory_mb: 256}
hints: {larger-on-smaller: Look at the top first.}
cases:
  - {sizes: [6, 7], start: {scattered: [src, buf]}, optimum: shortest}
  - {start: {given: {src: [2], dest: [1]}}, optimum: 3, points: {solved: 2}}
  - {sizes: 4, hidden: true, seed: 9, optimum: [1, 3, 7, 15]}
