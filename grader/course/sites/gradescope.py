"""Gradescope's export: folders named `submission_<id>`, and one file that says whose each is."""

import re
from typing import Any

import yaml

from grader.common.errors import UsageError
from grader.course.sites.site import Moment, Part, Role, Sender, Site
from grader.submission.tree import File, Folder, Node

_METADATA = "submission_metadata.yml"
_MOST_BYTES = 100 * 2**20
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader  # Keeps 0042 as text.
# The file can be very large, and has been seen with `...` between entries. Only these lines are worth parsing.
_WANTED = re.compile(rb"(?m)^submission_\d+:.*\n|^  :(?:submitters|created_at):.*\n(?:(?:  - |   ).*\n)*")


class Gradescope(Site):
    title = "Gradescope"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        folders = [node for node in nodes if re.fullmatch(r"submission_\d+", node.name)]
        metadata = next((node for node in nodes if isinstance(node, File) and node.name == _METADATA), None)
        if not metadata:
            if folders and (insisted or re.fullmatch(r"assignment_\d+_export(\.zip)?", folder.name)):
                raise UsageError(f"{folder.path} has no {_METADATA}, and only that says whose each folder is")
            return []
        entries = _entries(metadata)
        parts = [Part(metadata, metadata, None, role=Role.SITES_OWN)]
        for node in folders:
            senders, moment = entries.get(node.name) or ([], None)
            nobody = Sender(node.name, f"nobody named in {_METADATA}", node.name)
            parts += [Part(node, node, sender, attempt=node.name, moment=moment) for sender in senders or [nobody]]
        return parts


def _entries(metadata: File) -> dict[str, tuple[list[Sender], Moment | None]]:
    if metadata.size > _MOST_BYTES:
        raise UsageError(f"{metadata.path} is larger than the limit of {_MOST_BYTES // 2**20} MB")
    content = metadata.read(_MOST_BYTES).removeprefix(b"\xef\xbb\xbf") + b"\n"
    try:
        entries = yaml.load(b"".join(_WANTED.findall(content)), _LOADER)
        return {name: (_senders(name, entry), _moment(entry)) for name, entry in entries.items()}
    except (yaml.YAMLError, AttributeError, LookupError, TypeError):
        raise UsageError(f"{metadata.path} is not as Gradescope writes it; export the submissions again") from None


def _senders(submission: str, entry: dict[str, Any]) -> list[Sender]:
    senders = []
    for person in entry[":submitters"]:
        name, number, email = (person.get(key, "").strip() for key in (":name", ":sid", ":email"))
        ids = tuple(filter(None, (number, email)))
        group = submission if len(entry[":submitters"]) > 1 else ""
        senders.append(Sender(email or number or submission + name, name, number or email, (), ids, group))
    return senders


def _moment(entry: dict[str, Any]) -> Moment | None:
    numbers = re.findall(r"\d+", entry.get(":created_at", ""))[:6]
    return Moment("Gradescope", tuple(map(int, numbers))) if numbers else None


SITE = Gradescope()
