"""One call for each size, so that each has a result of its own and is under the time limit of --threaded."""

from pedal import MAIN_REPORT, call, gently, get_student_data, set_correct, stop_trace  # noqa: F401 (Pedal wants it)
from referee import solves

stop_trace()  # Its line tracer would make it several times slower.
student = get_student_data()
student["check_size"] = lambda n: solves(student["solve"], n)
if all(call("check_size", n) == True for n in range(1, 11)):  # noqa: E712 (the result is a proxy)
    set_correct()
else:
    gently("The tower is not solved in the fewest moves.")
