"""Fills the templates in pages/. Each page is one file: its own template, style and script, and the common style."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

PAGES = Path(__file__).parent / "pages"


def page(name: str, /, **values: object) -> str:
    template, parts = _load(name)
    return template.render(parts | values)


def script_digest(name: str) -> str:
    """For the policy of a page that shows this one in a frame."""
    return str(_load(name)[1]["digest"])


@cache
def _load(name: str) -> tuple[Template, dict[str, object]]:
    environment = Environment(
        loader=FileSystemLoader(PAGES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    files = (PAGES / file for file in (f"{name}.js", "common.css", f"{name}.css"))
    script, common, own = (file.read_text("utf-8") if file.exists() else "" for file in files)
    if name == "report":  # A class has thousands of these, so they go without indents and comments.
        script = re.sub(r"(?m)^ *(//.*\n)?", "", script)
    # Should escaping ever fail, the browser still runs no script but this one, and fetches nothing.
    digest = f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src '{digest}'"
    parts: dict[str, object] = {
        "script": Markup(script),
        "style": Markup(common + own),
        "policy": policy,
        "digest": digest,
    }
    return environment.get_template(f"{name}.html"), parts
