# What the report on each of these submissions_example/ must say. code, n, move, line and cause are the headline's;
# a list means any one of them. `call` is the option of that name.
hanoi/passed/recursive.py: {status: passed, score: 100}
hanoi/passed/list_style.py: {status: passed, score: 100}
hanoi/passed/top_pop_push.py: {status: passed, score: 100}
hanoi/passed/push_then_pop.py: {status: passed, score: 100}
hanoi/passed/pushes_n.py: {status: passed, score: 100}
hanoi/passed/base_case_one.py: {status: passed, score: 100}
hanoi/passed/iterative.py: {status: passed, score: 100}
hanoi/passed/looks_by_lifting.py: {status: passed, score: 100}
hanoi/passed/reads_freely.py: {status: passed, score: 100}
hanoi/passed/catches_empty_pop.py: {status: passed, score: 100}
hanoi/passed/own_stack_and_demo.py: {status: passed, score: 100}
hanoi/passed/global_state.py: {status: passed, score: 100}
hanoi/passed/animates.py: {status: passed, score: 100}
hanoi/passed/windows_notepad.py: {status: passed, score: 100}
hanoi/passed/with_helper: {status: passed, score: 100}
hanoi/other-name/other_order.py: {status: passed, score: 100, call: 'Hanoi(src, buf, dest, n)'}
hanoi/top-level-code/demo_asks_input.py: {status: passed, score: 100, code: top-level-code}
hanoi/top-level-code/demo_exits.py: {status: passed, score: 100, code: top-level-code}
hanoi/top-level-code/demo_never_ends.py: {status: passed, score: 100, code: top-level-code}
hanoi/larger-on-smaller/swapped_first_call.py: {status: failed, score: 10, code: larger-on-smaller, n: 2, move: 2, line: 5}
hanoi/empty-pop/swapped_second_call.py: {status: failed, score: 10, code: empty-pop, n: 2, move: 3, line: 5}
hanoi/swapped-destination/ends_on_buffer.py: {status: failed, score: 0, code: wrong-final-state, n: 1, cause: swapped-destination}
hanoi/parity/iterative_parity.py: {status: failed, score: 50, code: wrong-final-state, n: 2, cause: parity}
hanoi/wrong-final-state/no_second_call.py: {status: failed, score: 10, code: wrong-final-state, n: 2}
hanoi/missing-base-case/no_base_case.py: {status: failed, score: 0, code: recursion-limit, n: 1, line: 2, cause: missing-base-case}
hanoi/not-optimal/through_the_middle.py: {status: failed, score: 70, code: not-optimal, n: 1}
hanoi/larger-on-smaller/pours_twice.py: {status: failed, score: 7, code: larger-on-smaller, n: 2, move: 2, line: 3}
hanoi/one-at-a-time/carries_the_tower.py: {status: failed, score: 10, code: one-at-a-time, n: 2}
hanoi/duplicated-item/copies.py: {status: failed, score: 0, code: duplicated-item, n: 1}
hanoi/dropped-item/drops.py: {status: failed, score: 0, code: dropped-item, n: 1}
hanoi/method-not-called/forgets_parentheses.py: {status: failed, score: 0, code: unknown-item, n: 1, line: 5, cause: method-not-called}
hanoi/refills-source/refills_source.py: {status: failed, score: 0, code: [duplicated-item, larger-on-smaller], n: 1, line: 3, cause: refills-source}
hanoi/not-a-stack-operation/slice_assignment.py: {status: failed, score: 0, code: not-a-stack-operation, n: 1, line: 2}
hanoi/top-at-index-zero/top_at_index_zero.py: {status: failed, score: 0, code: not-a-stack-operation, n: 1, line: 5, cause: top-at-index-zero}
hanoi/prints-only/prints_only.py: {status: failed, score: 0, code: no-moves, n: 1, cause: prints-only}
hanoi/no-moves/does_nothing.py: {status: failed, score: 0, code: no-moves, n: 1}
hanoi/no-moves/hard_coded.py: {status: failed, score: 20, code: no-moves, n: 3}
hanoi/exception/misspelt_name.py: {status: failed, score: 0, code: exception, n: 1, line: 5}
hanoi/step-limit/loops_at_five.py: {status: failed, score: 90, code: step-limit, n: 5, line: 10}
hanoi/step-limit/shuffles_forever.py: {status: failed, score: 0, code: step-limit, n: 1}
hanoi/larger-on-smaller/illegal_then_loops.py: {status: failed, score: 10, code: larger-on-smaller, n: 2, move: 2, line: 4}
hanoi/memory-limit/eats_memory.py: {status: failed, score: 0, code: memory-limit, n: 1}
hanoi/aborted/quits_quietly.py: {status: failed, score: 0}
hanoi/failed/patches_the_stacks.py: {status: failed, score: 0}
hanoi/reserved-word/parameter_named_from.py: {status: not-run, score: 0, code: syntax-error, line: 1, cause: reserved-word}
hanoi/python-2/python_two.py: {status: not-run, score: 0, code: syntax-error, line: 5, cause: python-2}
hanoi/other-name/other_name.py: {status: not-run, score: 0, code: missing-function, cause: other-name}
hanoi/wrong-signature/three_parameters.py: {status: not-run, score: 0, code: wrong-signature, line: 1}
hanoi/missing-function/empty.py: {status: not-run, score: 0, code: missing-function}
