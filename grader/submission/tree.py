"""Files and folders that have not been read yet, wherever they lie. No link is followed out of a submission."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from grader.core.words import Code
from grader.exercise.languages import language_of
from grader.submission.model import Refused

MOST_ENTRIES = 20_000
"""In one submission's folder, of any kind. A student's repository has a few hundred."""
LINK = "a link or a special file, which is not followed"
ENVIRONMENT = "a Python environment"
EXERCISE_COPY = "exercise/exercise.yaml"
"""From the folder that a starter has for that exercise."""
_MADE_BY_TOOLS = {"__macosx", "__pycache__", "cmakefiles", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}
_ENVIRONMENT_PARTS = re.compile(r"(?i)pyvenv\.cfg|conda-meta|bin|scripts|lib|lib64|include|share|etc|man|dlls|library")


def is_source(name: str) -> bool:
    """In any language."""
    return language_of(name) is not None


def is_ignored(name: str) -> bool:
    return name.startswith((".", "tempCodeRunnerFile.")) or name.lower() in _MADE_BY_TOOLS


class Node:
    """`path` has forward slashes, and starts at the top of whatever the user named."""

    def __init__(self, path: str, location: Path | None = None) -> None:
        self.path = path
        self.name = path.rpartition("/")[2]
        self.location = location
        """Where it is on the disk, unless it is in an archive."""
        self.junk = "hidden, or made by a tool" if is_ignored(self.name) else ""
        """Why it is no part of anybody's work."""


class File(Node):
    def __init__(
        self, path: str, size: int, read: Callable[[int], bytes], modified: float = 0, location: Path | None = None
    ) -> None:
        super().__init__(path, location)
        self.size = size
        self.read = read
        """Returns at most that many bytes."""
        self.modified = modified


def file_in_memory(path: str, content: bytes) -> File:
    return File(path, len(content), lambda most: content[:most])


class Link(Node):
    """Or a pipe, a device or the like."""


class Folder(Node):
    def __init__(self, path: str, listing: Callable[[], list[Node]], location: Path | None = None) -> None:
        super().__init__(path, location)
        self._listing = listing

    @cached_property
    def children(self) -> list[Node]:
        children = sorted(self._listing(), key=lambda node: node.name)
        if any(child.name in ("pyvenv.cfg", "conda-meta") for child in children):
            for child in children:
                child.junk = ENVIRONMENT if _ENVIRONMENT_PARTS.fullmatch(child.name) else child.junk
        return children

    @property
    def is_environment(self) -> bool:
        """`python -m venv .` puts an environment beside the student's work, and then the folder is still theirs."""
        with suppress(OSError):
            names = {child.name for child in self.children}
            own = (child for child in self.children if not child.junk)
            return "conda-meta" in names or (
                "pyvenv.cfg" in names and not any(isinstance(child, Folder) or is_source(child.name) for child in own)
            )
        return False

    def walk(self) -> Iterator[tuple[str, Node]]:
        """Each file by its path from here. A link or a folder that is left out comes whole, with `junk` set."""
        pending = [(self, "")]
        seen = 0
        while pending:
            folder, prefix = pending.pop()
            if (seen := seen + len(folder.children)) > MOST_ENTRIES:
                raise Refused(Code.SOURCE_LIMIT, f"The folder holds more than {MOST_ENTRIES:,} files.")
            for node in folder.children:
                if isinstance(node, Link) and not node.junk:
                    node = self._followed(node)
                elif isinstance(node, Folder) and not node.junk:
                    if not node.is_environment:
                        pending.append((node, f"{prefix}{node.name}/"))
                        continue
                    node.junk = ENVIRONMENT
                yield prefix + node.name, node

    def files(self) -> list[tuple[str, File]]:
        return [(path, node) for path, node in self.walk() if isinstance(node, File) and not node.junk]

    def _followed(self, link: Link) -> Node:
        # Unlike Path's methods, these two never raise, even for a loop of links.
        if link.location and self.location and os.path.isfile(link.location):  # noqa: PTH113, SIM102
            if Path(os.path.realpath(link.location)).is_relative_to(self.location):
                return file_on_disk(link.path, link.location)
        unfollowed = Link(link.path)
        unfollowed.junk = LINK
        return unfollowed


def file_on_disk(path: str, location: Path) -> File:
    status = location.stat()
    return File(path, status.st_size, partial(_read, location), status.st_mtime, location)


def folder_on_disk(path: str, location: Path) -> Folder:
    """The location must be resolved."""
    return Folder(path, partial(_scan, path, location), location)


def _read(location: Path, most: int) -> bytes:
    with location.open("rb") as stream:
        return stream.read(min(most, os.fstat(stream.fileno()).st_size + 1))


def _scan(path: str, folder: Path) -> list[Node]:
    nodes: list[Node] = []
    with os.scandir(folder) as listing:
        for item in listing:
            inner, location = f"{path}/{item.name}", folder / item.name
            if item.is_file(follow_symlinks=False):
                nodes.append(file_on_disk(inner, location))
            # A Windows junction passes for a folder, so its real path is checked too.
            elif item.is_dir(follow_symlinks=False) and location.resolve() == location:
                nodes.append(folder_on_disk(inner, location))
            else:
                nodes.append(Link(inner, location))
    return nodes
