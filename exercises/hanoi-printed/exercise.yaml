schema_version: 1
extends: hanoi
title: Tower of Hanoi, printed
statement: statement.md
examples: ../../submissions_example/hanoi-printed
call: hanoi(n, "A", "C", "B")
answer:
  by: printing
  labels: [A, B, C]
  pattern: "Move disk {item} from {from} to {to}"
