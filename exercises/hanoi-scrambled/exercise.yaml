schema_version: 1
extends: hanoi
title: Hanoi from any position
statement: statement.md
examples: ../../submissions_example/hanoi-scrambled
start: {scattered: [src, buf, dest]}
seed: 1
optimum: shortest
