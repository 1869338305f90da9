"""The repository that students begin with."""

from grader.exercise.model import Exercise
from grader.kit.contents import EXERCISE_PATH, PACKAGE, exercise_files, from_template, wheel
from grader.kit.stub import stub
from grader.render.statement import statement

_FROM_TEMPLATES = {
    "README.md": "README.md",
    "requirements.txt": "requirements.txt",
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".github/workflows/grade.yml": "grade.yml",
}


def files(exercise: Exercise) -> dict[str, bytes]:
    task = exercise.task
    wheel_path, wheel_content = wheel()
    values = {
        "file": task.file,
        "exercise_path": EXERCISE_PATH,
        "statement": statement(exercise),
        "wheel": wheel_path,
        "has_hidden": any(case.hidden for case in exercise.cases),
    }
    stack_class = {"tracked_stack.py": (PACKAGE / "languages/python/guest/stack.py").read_bytes()}
    return {
        **{path: from_template(f"starter/{name}", **values) for path, name in _FROM_TEMPLATES.items()},
        task.file: stub(exercise).encode(),
        **(stack_class if task.call and task.call.stacks else {}),
        **{each.name: each.text.encode() for each in task.provides},
        **exercise_files(exercise, with_hidden=False),
        wheel_path: wheel_content,
    }
