"""Course sites. Each module here that has a `SITE` is one, and holds its names, its sheet and its feedback."""

from importlib import import_module
from pkgutil import iter_modules

from grader.common.errors import UsageError
from grader.course.sites.plain import SITE as PLAIN
from grader.course.sites.site import Part, Site
from grader.submission.tree import Folder, Node

__all__ = ["ALL", "PLAIN", "named", "recognise"]

_MODULES = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
ALL: list[Site] = sorted(
    (module.SITE for module in _MODULES if hasattr(module, "SITE")), key=lambda site: (site is PLAIN, site.is_loose)
)
"""The most particular first, and no site last."""


def named(name: str) -> Site:
    for site in ALL:
        if site.name == name.lower():
            return site
    raise UsageError(f"--site: there is no site {name!r}; use one of {', '.join(sorted(site.name for site in ALL))}")


def recognise(folder: Folder, nodes: list[Node], insisted: Site | None) -> tuple[Site, list[Part]]:
    """The site whose names fit the most of these nodes. There are no parts if none does."""
    tried = [site for site in ALL if site is not PLAIN and insisted in (None, site)]
    found = ((site, site.parts(folder, nodes, insisted=bool(insisted))) for site in tried)
    return max(found, key=lambda pair: len({part.top for part in pair[1]}), default=(PLAIN, []))
