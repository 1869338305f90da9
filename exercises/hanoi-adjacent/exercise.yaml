schema_version: 1
extends: hanoi
title: Hanoi, next stack only
statement: statement.md
examples: ../../submissions_example/hanoi-adjacent
rules:
  moves: [src <-> buf, buf <-> dest]
optimum: 3**n - 1
