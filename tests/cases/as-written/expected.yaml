# Python, marked as it was written. The samples are model-written and model-labelled.
# Each size is worth 10 points, and most exercises here have the sizes 1 to 4.

# Code is never altered: no guard round print, no statement dropped as a demo, no proof that a loop is endless.
catches_what_print_raises.py: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40, warning: null}
print_adds_a_number_to_text.py: {args: [--exercise, exercises/stacks.yaml], status: failed, score: 0, code: exception, n: 1, line: 4}
misspelt_call_in_print.py: {args: [--exercise, exercises/stacks.yaml], status: failed, score: 0, code: exception, n: 1, line: 9}
adds_a_stack_to_text.py: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40, warning: null}
table_built_at_top_level.py: {args: [--exercise, exercises/returned.yaml], status: passed, score: 40, warning: null}
long_loop_that_ends.py: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}

# The two ways. The first three are right when run as programs. The last three are wrong in both ways.
counter_started_in_main.py: {args: [--exercise, exercises/numbered.yaml], status: passed, score: 40}
counter_started_after_input.py: {args: [--exercise, exercises/numbered.yaml], status: passed, score: 40}
demos_add_to_the_counter.py: {args: [--exercise, exercises/numbered.yaml], status: passed, score: 40}
counter_local_to_main.py: {args: [--exercise, exercises/numbered.yaml], status: failed, score: 0, code: exception, n: 1, line: 6}
counter_started_too_late.py: {args: [--exercise, exercises/numbered.yaml], status: failed, score: 0, code: exception, n: 1, line: 6}
only_main_prints_the_moves.py: {args: [--exercise, exercises/printed.yaml], status: failed, score: 0, code: no-moves, n: 1}

# Only graded sizes are run for marks. Neither 2 nor 4 reaches the goal, so the credit is that of swapped-destination.
right_only_at_sizes_not_graded.py: {args: [--exercise, exercises/even_sizes.yaml], status: failed, score: 16, code: wrong-final-state, n: 2}

# What a program meets.
reads_descriptor_zero.py: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
flushes_at_exit.py: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
ends_by_os_exit.py: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
asks_again_in_bare_except.py: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
exits_when_input_ends.py: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
asks_for_more_before_moving.py: {args: [--exercise, exercises/program.yaml], status: failed, score: 0, n: 1}
crashes_after_the_moves.py: {args: [--exercise, exercises/program.yaml], status: failed, score: 0, code: exception, n: 1, line: 10}
keeps_a_log_file.py: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}
moves_only_in_a_file.py: {args: [--exercise, exercises/program.yaml], status: failed, score: 0, code: no-moves, n: 1}
main_in_a_thread.py: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}

# Answers.
moves_a_disk_to_its_own_peg.py: {args: [--exercise, exercises/printed.yaml], status: failed, score: 0, code: wrong-answer, n: 1}
moves_disk_minus_one.py: {args: [--exercise, exercises/printed.yaml], status: failed, score: 0, code: wrong-answer, n: 1}
total_always_says_three_disks.py: {args: [--exercise, exercises/total.yaml], status: failed, score: 10, code: wrong-answer, n: 1}
total_is_a_float.py: {args: [--exercise, exercises/total.yaml], status: passed, score: 40}
chinese_full_stop.py: {args: [--exercise, exercises/chinese.yaml], status: passed, score: 40}
chinese_spaces.py: {args: [--exercise, exercises/chinese.yaml], status: passed, score: 40}
labels_are_an_int_enum.py: {args: [--exercise, exercises/returned.yaml], status: passed, score: 40}

# Whose fault. Each exercise has an example that should pass. Only in broken-module does the course's file fail for it too.
passes_names_to_the_course_module.py: {args: [--exercise, exercises/with-module/exercise.yaml], status: failed, score: 0, code: exception, n: 1, line: 8}
crashes_under_a_driver.py: {args: [--exercise, exercises/runs-the-program/exercise.yaml], status: failed, score: 0, code: exception, n: 1, says: discs}
uses_the_course_module.py: {args: [--exercise, exercises/with-module/exercise.yaml], status: passed, score: 40}
"uses_the_course_module.py #broken": {args: [--exercise, exercises/broken-module/exercise.yaml], status: grader-error, score: null, code: exercise-error}

# Recursion, which is worth half. The last sample makes no move, so it keeps all 10 points of n = 0.
recursion_gathers_a_text.py: {args: [--exercise, exercises/must_recurse.yaml], status: passed, score: 50}
loop_whose_helper_calls_itself_once.py: {args: [--exercise, exercises/must_recurse.yaml], status: failed, score: 25, code: requirement}
loop_beside_a_recursive_count.py: {args: [--exercise, exercises/must_recurse.yaml], status: failed, score: 25, code: requirement}
recursive_but_spells_disc.py: {args: [--exercise, exercises/must_recurse_from_zero.yaml], status: failed, score: 10, code: [no-moves, wrong-answer], n: 1}
