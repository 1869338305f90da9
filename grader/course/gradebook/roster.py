"""A sheet's rows, by id and by name."""

import re
from collections import defaultdict
from collections.abc import Iterable

from grader.course import names
from grader.course.gradebook.reading import Sheet
from grader.course.sheet.form import Row

_MOST_WORDS = 10
_Index = dict[str, list[Row]]


def distinct(rows: Iterable[Row]) -> list[Row]:
    return list({row.line: row for row in rows}.values())


class Roster:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        form = sheet.form
        self.id_columns = form.ids if sheet.id_column is None else (sheet.id_column,)
        self.own_ids: _Index = defaultdict(list)
        """By the id that the site's downloads have."""
        self.ids: _Index = defaultdict(list)
        self.id_words: _Index = defaultdict(list)
        """By an id's words, since a file's name may have other punctuation."""
        self.straight: _Index = defaultdict(list)
        """By the name's words with the given name first, joined by spaces and by nothing."""
        self.turned: _Index = defaultdict(list)
        """The same with the family name first."""
        self.groups: _Index = defaultdict(list)
        self.name_words: set[str] = set()
        for row in form.rows:
            ids = self.ids_of(row)
            _add(self.ids, ids, row)
            _add(self.id_words, {" ".join(names.words(each)) for each in ids}, row)
            _add(self.groups, {names.squeezed(row.cell(column)) for column in form.groups}, row)
            if form.own_id is not None:
                _add(self.own_ids, {names.as_id(re.sub(f"^{form.own_id_prefix}", "", row.cell(form.own_id)))}, row)
            orders = self.orders(row)
            self.name_words.update(orders[0])
            for index, spellings in ((self.straight, orders[:1]), (self.turned, orders[1:])):
                _add(index, {joint.join(words) for words in spellings for joint in (" ", "")}, row)

    def ids_of(self, row: Row, columns: tuple[int, ...] | None = None) -> set[str]:
        ids = {names.as_id(row.cell(column)) for column in columns or self.id_columns}
        return (ids | {each.partition("@")[0] for each in ids}) - {""}

    def states_order(self, row: Row) -> bool:
        """Whether the sheet says which part of the name is the family's."""
        return len(self.sheet.form.names) == 2 or "," in self.sheet.name(row)

    def orders(self, row: Row) -> list[list[str]]:
        """The name's words with the given name first, and then each way of putting the family name first."""
        cells = [row.cell(column) for column in self.sheet.form.names]
        words = names.given_first(" ".join(cells) if len(cells) < 2 else " ".join(cells).replace(",", " "))
        words = words[:_MOST_WORDS]
        starts: Iterable[int] = range(1, len(words))
        if self.states_order(row):
            starts = [len(names.words(cells[0] if len(cells) == 2 else cells[0].partition(",")[2]))]
        return [words, *(words[start:] + words[:start] for start in starts)]

    def named(self, key: str) -> list[Row]:
        """In either order."""
        return distinct([*self.straight.get(key, ()), *self.turned.get(key, ())])

    def knows(self, label: str) -> bool:
        personal = names.personal_words(label)
        if not personal or names.squeezed(label) in self.groups:
            return False
        keys = (" ".join(names.words(label)), " ".join(personal), personal[-1])
        return any(key in self.id_words or self.named(key) for key in keys)


def _add(index: _Index, keys: set[str], row: Row) -> None:
    for key in keys - {""}:
        index[key].append(row)
