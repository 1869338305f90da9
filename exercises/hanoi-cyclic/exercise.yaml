schema_version: 1
extends: hanoi
title: Hanoi, one way round
statement: statement.md
examples: ../../submissions_example/hanoi-cyclic
rules:
  moves: [src -> buf, buf -> dest, dest -> src]
optimum: shortest
