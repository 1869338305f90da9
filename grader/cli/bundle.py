"""`grader bundle`"""

import sys
from argparse import Namespace
from pathlib import Path

from grader.cli import PASSED
from grader.common.errors import UsageError
from grader.common.files import write_new
from grader.common.text import printable
from grader.exercise.loading import load_exercise
from grader.platforms import classroom50, gradescope
from grader.platforms.contents import cut_to_sizes
from grader.platforms.web import site


def run(options: Namespace) -> int:
    exercise = load_exercise(options.exercise, sizes=options.sizes, call=options.call, language=options.language)
    exercise, remarks = (exercise, []) if options.sizes is None else cut_to_sizes(exercise)
    if options.pyodide and options.platform != "web":
        raise UsageError("--pyodide is only for `grader bundle web`")
    if options.platform == "web":
        out = options.out or Path("web")
        site.write(out, exercise, options.pyodide)
        advice = "Put it on GitHub Pages or any file host. To try it, run `python -m http.server` there."
    elif options.platform == "gradescope":
        out = options.out or Path("gradescope.zip")
        out = out / "gradescope.zip" if out.is_dir() else out
        write_new(out.parent, {out.name: gradescope.bundle(exercise)})
        advice = f"Upload it as the autograder, and set the autograder's points to {exercise.max_score}."
        if exercise.task.language.is_compiled:
            advice += " Give its container 3 GB of memory or more: preparing the compiler takes 2.5 GB."
    else:
        out = options.out or Path("classroom50")
        write_new(out, classroom50.bundle(exercise))
        advice = "Put its contents in CLASSROOM/autograders/ASSIGNMENT/ of your classroom50 repository."
        if (factor := classroom50.multiplier(exercise)) > 1:
            advice += f" Points are multiplied by {factor} there, to make them whole."
    print(printable(" ".join([f"Wrote {out}.", advice, *remarks])), file=sys.stderr)
    return PASSED
