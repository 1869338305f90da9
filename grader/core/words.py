"""The fixed words that the host, the guests and the stored formats share."""

from enum import Enum


class Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Way(Word):
    """How an answer is given."""

    STACKS = "stacks"
    PRINTING = "printing"
    RETURNING = "returning"


class Requirement(Word):
    RECURSION = "recursion"
    NO_RECURSION = "no-recursion"
    NO_LOOPS = "no-loops"
    NO_IMPORTS = "no-imports"


class Stop(Word):
    """How a run ended. Only having returned can earn marks."""

    RETURNED = "returned"

    EMPTY_POP = "empty-pop"
    EMPTY_PEEK = "empty-peek"
    UNKNOWN_ITEM = "unknown-item"
    NOT_A_STACK_OPERATION = "not-a-stack-operation"

    WRONG_ITEM = "wrong-item"
    NO_SUCH_ITEM = "no-such-item"
    SAME_STACK = "same-stack"
    WRONG_NUMBER = "wrong-number"
    UNKNOWN_LABEL = "unknown-label"
    WRONG_SHAPE = "wrong-shape"
    WRONG_RESULT = "wrong-result"
    REJECTED = "rejected"

    EXCEPTION = "exception"
    FAULT = "fault"
    NO_MODULE = "no-module"
    NO_INPUT = "no-input"
    NO_FILE = "no-file"
    NO_SYSTEM = "no-system"
    RECURSION = "recursion"
    MEMORY = "memory"
    EXIT = "exit"

    SYNTAX_ERROR = "syntax-error"
    NO_FUNCTION = "no-function"
    NO_METHOD = "no-method"
    SEVERAL_FILES = "several-files"
    WRONG_SIGNATURE = "wrong-signature"
    COURSE_FAULT = "course-fault"
    DOES_NOT_COMPILE = "does-not-compile"

    FUEL = "fuel"
    OPERATIONS = "operations"
    BLOCKED = "blocked"
    CRASH = "crash"
    FORGERY = "forgery"
    DISMISSED = "dismissed"


class Code(Word):
    """What went wrong."""

    LARGER_ON_SMALLER = "larger-on-smaller"
    ONE_AT_A_TIME = "one-at-a-time"
    MOVE_NOT_ALLOWED = "move-not-allowed"
    EMPTY_POP = "empty-pop"
    UNKNOWN_ITEM = "unknown-item"
    DUPLICATED_ITEM = "duplicated-item"
    DROPPED_ITEM = "dropped-item"
    NOT_A_STACK_OPERATION = "not-a-stack-operation"

    NO_MOVES = "no-moves"
    WRONG_FINAL_STATE = "wrong-final-state"
    NOT_OPTIMAL = "not-optimal"
    WRONG_ANSWER = "wrong-answer"
    REQUIREMENT = "requirement"
    HIDDEN_CASE = "hidden-case"

    EXCEPTION = "exception"
    RECURSION_LIMIT = "recursion-limit"
    STEP_LIMIT = "step-limit"
    MEMORY_LIMIT = "memory-limit"
    TIME_LIMIT = "time-limit"
    OUTPUT_LIMIT = "output-limit"
    ABORTED = "aborted"

    SYNTAX_ERROR = "syntax-error"
    MISSING_FUNCTION = "missing-function"
    WRONG_SIGNATURE = "wrong-signature"
    SOURCE_LIMIT = "source-limit"
    UNREADABLE = "unreadable"
    PRINT_FAILED = "print-failed"  # Never given, but stored reports and exercise files may hold it.
    TOP_LEVEL_CODE = "top-level-code"
    DOES_NOT_COMPILE = "does-not-compile"

    EXERCISE_ERROR = "exercise-error"
    GRADER_ERROR = "grader-error"


class Cause(Word):
    """Why it went wrong. Feedback finds it, and it earns nothing."""

    SWAPPED_DESTINATION = "swapped-destination"
    PARITY = "parity"
    MISSING_BASE_CASE = "missing-base-case"
    N_NEVER_SHRINKS = "n-never-shrinks"
    BASE_CASE_SKIPS_DISK = "base-case-skips-disk"
    WRONG_STACKS_IN_CALL = "wrong-stacks-in-call"
    PARAMETER_ORDER = "parameter-order"
    SMALL_N_ONLY = "small-n-only"
    PRINTS_ONLY = "prints-only"
    RETURNS_MOVES = "returns-moves"
    USES_STACKS = "uses-stacks"
    OTHER_WORDING = "other-wording"
    IGNORES_INPUT = "ignores-input"
    GENERATOR_NOT_RUN = "generator-not-run"
    METHOD_NOT_CALLED = "method-not-called"
    REFILLS_SOURCE = "refills-source"
    TOP_AT_INDEX_ZERO = "top-at-index-zero"
    RESERVED_WORD = "reserved-word"
    PYTHON_2 = "python-2"
    OTHER_NAME = "other-name"
    METHOD_IN_CLASS = "method-in-class"
    NOT_AVAILABLE = "not-available"
    BASE_CASE_NOT_REACHED = "base-case-not-reached"
    WRONG_STACK = "wrong-stack"
    WRONG_VARIABLE = "wrong-variable"
    UNSET_NAME = "unset-name"
    WRONG_NUMBER = "wrong-number"
    WRONG_CONDITION = "wrong-condition"
    WRONG_OPERATION = "wrong-operation"
    MISSING_STEP = "missing-step"
    EXTRA_STEP = "extra-step"
    STEP_ORDER = "step-order"
    INDENTATION = "indentation"
    RESULT_UNUSED = "result-unused"
    MOVE_NEVER_RUNS = "move-never-runs"
    OWN_STACKS = "own-stacks"
    EXTRA_PARAMETER = "extra-parameter"
    MISSING_PARAMETER = "missing-parameter"
    TRANSCRIPT = "transcript"
    MARKDOWN = "markdown"
    ODD_CHARACTER = "odd-character"
    PASSED_BY_VALUE = "passed-by-value"
    TOP_WITHOUT_POP = "top-without-pop"
    DEMO_CHANGES_STATE = "demo-changes-state"
    MISSING_RETURN = "missing-return"
    WRONG_FORMAT = "wrong-format"
    TWO_DEFINITIONS = "two-definitions"
    NOT_UTF_8 = "not-utf-8"
