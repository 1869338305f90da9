"""The repository that students begin with."""

from grader.exercise.model import Exercise
from grader.kit.contents import EXERCISE_PATH, PACKAGE, exercise_files, from_template, wheel
from grader.render.statement import statement

_FROM_TEMPLATES = {
    "README.md": "README.md",
    "solution.py": "solution.py",
    "requirements.txt": "requirements.txt",
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".github/workflows/grade.yml": "grade.yml",
}


def files(exercise: Exercise) -> dict[str, bytes]:
    visible = [case for case in exercise.cases if not case.hidden]
    demo = min(visible, key=lambda case: abs(case.n - 3))
    wheel_path, wheel_content = wheel()
    values = {
        "exercise": exercise,
        "exercise_path": EXERCISE_PATH,
        "statement": statement(exercise),
        "wheel": wheel_path,
        "has_hidden": len(visible) < len(exercise.cases),
        "parameters": ", ".join(
            "n: int" if index is None else f"{exercise.stacks[index]}: Stack" for index in exercise.call.arguments
        ),
        "demo": demo,
        "demo_stacks": {name: list(items) for name, items in exercise.named(demo.puzzle.start).items()},
    }
    return {
        **{path: from_template(f"starter/{name}", **values) for path, name in _FROM_TEMPLATES.items()},
        "tracked_stack.py": (PACKAGE / "languages/python/guest/stack.py").read_bytes(),
        **exercise_files(exercise, with_hidden=False),
        wheel_path: wheel_content,
    }
