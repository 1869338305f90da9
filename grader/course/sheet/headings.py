"""Finds the columns that say who a student is: by their headings, or where those are unknown, by what they hold."""

import re

from grader.course.names import squeezed
from grader.course.sheet.form import Grid, Row

_ID = re.compile(
    r"(sis|student|user|login|github|net|orgdefined|canvas|campus|university|s|u)*(id|idnumber|login|username|user)"
    r"|identifier|github|(student|matric(ulation)?|roll)(number|no)|(student)?e?mail(address|adresse)?"
    r"|matri[ck]\w*|benutzername|(nombrede)?usuario|correo\w*|courriel|identifiant|studentnummer"
)
_FULL_NAME = re.compile(
    r"student|(student|full)?name|nombre(completo|yapellidos)?|nom(complet)?|nome(completo)?|naam"
    r"|alumno|estudiante|etudiant|aluno"
)
_GIVEN_NAME = re.compile(r"(first|given|fore)names?|first|vorname|prenom|voornaam")
_FAMILY_NAME = re.compile(r"(last|family|sur)name|last|nachname|apellidos?|sobrenome|cognome|achternaam|nomdefamille")


def is_header(row: Row) -> bool:
    return any(kind.fullmatch(squeezed(cell)) for cell in row.cells for kind in (_ID, _FULL_NAME, _FAMILY_NAME))


def identity(grid: Grid) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The columns of ids, and of names as a Form has them."""
    ids, full, given, family = (
        [column for column, heading in enumerate(grid.headings) if kind.fullmatch(heading)]
        for kind in (_ID, _FULL_NAME, _GIVEN_NAME, _FAMILY_NAME)
    )
    # Beside Vorname, Name is the family name. Beside Apellidos, Nombre is the given name.
    names = (*(given or full)[:1], *(family or full)[:1]) if given or family else tuple(full[:1])
    if ids or names:
        numbered = (column for column in _by_content(grid)[0] if re.search(r"\d", grid.body[0].cell(column)))
        return tuple(ids or numbered), tuple(dict.fromkeys(names))
    return _by_content(grid)


def _by_content(grid: Grid) -> tuple[tuple[int, ...], tuple[int, ...]]:
    ids: list[int] = []
    names: list[int] = []
    for column in range(min(grid.column, 6)):
        cells = [cell for row in grid.body if (cell := row.cell(column))]
        if not grid.is_mostly_distinct(column, grid.body):
            continue
        if all(re.fullmatch(r"#?(\S*@\S+|\S*\d{4}\S*|[a-z][a-z\d._-]+)", cell) for cell in cells):
            ids.append(column)
        elif not any(re.search(r"\d", cell) for cell in cells):
            names.append(column)
    if names and 2 * sum(" " in row.cell(names[0]) for row in grid.body) > len(grid.body):
        return tuple(ids), (names[0],)
    return tuple(ids), tuple(names[:2] if names[1:2] == [column + 1 for column in names[:1]] else names[:1])
