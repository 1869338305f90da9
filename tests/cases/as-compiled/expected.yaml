# C and C++, marked as a compiler would build them. tests/sandbox/test_samples.py explains the keys. The samples are
# model-written and model-labelled. Each size is worth 10 points, and most exercises here have the sizes 1 to 4.
# The files named gbk_* and shift_jis_* are not UTF-8, and some files have Windows line endings: keep their bytes.

# What g++ accepts is right, with no warning of ours. A comment changes nothing: that main returns 1.
chained_comparison.cpp: {args: [--exercise, exercises/program.yaml], status: passed, score: 40, warning: null}
global_count_with_and_without_scope.cpp: {args: [--exercise, exercises/total.yaml], status: passed, score: 40, warning: null}
own_function_named_move.cpp: {args: [--exercise, exercises/printed.yaml], status: passed, score: 40, warning: null}
two_arrays_sized_by_input.cpp: {args: [--exercise, exercises/total.yaml], status: passed, score: 40, warning: null}
linux_names_and_headers.cpp: {args: [--exercise, exercises/program.yaml], status: passed, score: 40, warning: null}
comment_about_void_main.cpp: {args: [--exercise, exercises/program.yaml], status: failed, score: 0, code: aborted, n: 1}
# A project from Visual Studio's older template, whose targetver.h includes <SDKDDKVer.h>.
visual_studio_project: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}

# Help is for a call, and comes with a warning.
call_without_namespace.cpp: {args: [--exercise, exercises/counted.yaml], status: passed, score: 40, warning: does-not-compile}
call_with_broken_main.cpp: {args: [--exercise, exercises/counted.yaml], status: passed, score: 40, warning: does-not-compile}
program_without_namespace.cpp: {args: [--exercise, exercises/program.yaml], status: not-run, score: 0, code: syntax-error, line: 6}

# A program.
main_with_const_argv.cpp: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
method_named_main.cpp: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
total_from_a_global_destructor.cpp: {args: [--exercise, exercises/total.yaml], status: passed, score: 40}
local_header_unless_online_judge.cpp: {args: [--exercise, exercises/program.yaml], status: passed, score: 40}
keeps_a_log_file.cpp: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}

# Values that were never set. With no return, a total could be right by chance at one size, so no score is given.
counter_never_set.cpp: {args: [--exercise, exercises/counted.yaml], status: failed, score: 0, code: wrong-answer, n: 1}
total_never_returned.cpp: {args: [--exercise, exercises/counted.yaml], status: failed}

# Recursion means what it does in Python. It is worth half.
loop_beside_a_recursive_count.cpp: {args: [--exercise, exercises/must_recurse.yaml], status: failed, score: 25, code: requirement}

# Two definitions.
stale_copy: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}
only_the_backup_is_right: {args: [--exercise, exercises/program.yaml], status: failed, score: 10, code: wrong-final-state, n: 2}
test_includes_the_solution: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}
two_solutions: {args: [--exercise, exercises/stacks.yaml], status: not-run, code: missing-function, says: [recursive.cpp, iterative.cpp]}

# C.
malloc_without_a_cast.c: {args: [--exercise, exercises/program.yaml], status: passed, score: 40, warning: null}
c_folder: {args: [--exercise, exercises/program_in_c.yaml], status: passed, score: 40, warning: null}
swapped_call.c: {args: [--exercise, exercises/printed.yaml], status: failed, score: 10, code: larger-on-smaller, n: 2, move: 2}

# Encodings, in any language. Read as bytes, one Shift-JIS comment ends in a backslash, which hides the next line.
gbk_moves.cpp: {args: [--exercise, exercises/chinese_gbk.yaml], status: passed, score: 40}
"gbk_moves.cpp #no encoding": {args: [--exercise, exercises/chinese.yaml], status: failed, score: 0, cause: not-utf-8}
gbk_moves.py: {args: [--exercise, exercises/chinese_gbk.yaml], status: passed, score: 40}
gbk_comment.cpp: {args: [--exercise, exercises/stacks.yaml], status: passed, score: 40}
shift_jis_comment.cpp: {args: [--exercise, exercises/stacks_shift_jis.yaml], status: passed, score: 40}
