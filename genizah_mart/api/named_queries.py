"""The queries that `Mart.query` runs by name: files in sql/queries/api/, a folder for each part."""

import re
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.support.resources import SQL_FOLDER, query_text

# The second folder is for the queries of a user's own pages.
_FOLDERS = ("api", "dashboard")


class NamedQuery(NamedTuple):
    """`purpose` is its opening comment, whose line `Optional:` lists what may be left NULL."""

    name: str
    purpose: str
    required: list[str]
    optional: list[str]
    sql: str

    def bound(self, given: dict[str, object]) -> dict[str, object]:
        """A value for each of its parameters."""
        if not {*self.required} <= given.keys() <= {*self.required, *self.optional}:
            takes = ", ".join([*self.required, *(f"{name} (optional)" for name in self.optional)])
            raise GenizahError(
                f"The query {self.name} takes {takes or 'no parameter'}, "
                f"and was given {', '.join(given) or 'none'}."
            )
        return dict.fromkeys(self.optional) | given


def names() -> list[str]:
    """A file whose name begins with an underscore only serves the others."""
    return sorted(
        path.relative_to(folder).with_suffix("").as_posix()
        for folder in (SQL_FOLDER / "queries" / name for name in _FOLDERS)
        for path in folder.rglob("[!_]*.sql")
    )


@cache
def named_query(name: str) -> NamedQuery:
    for folder in _FOLDERS:
        if (SQL_FOLDER / "queries" / folder / f"{name}.sql").is_file():
            return _parsed(name, query_text(f"{folder}/{name}"))
    meant = "".join(f"Did you mean {each}? " for each in get_close_matches(name, names(), 1))
    raise GenizahError(f"There is no query named {name}. {meant}Mart.queries() lists them all.")


def _parsed(name: str, sql: str) -> NamedQuery:
    opening = re.split(r"(?m)^(?!--)", sql, maxsplit=1)[0]
    purpose, _, listed = " ".join(re.findall("(?m)^-- ?(.*)", opening)).partition(" Optional: ")
    optional = re.findall(r"\w+", listed)
    used = dict.fromkeys(re.findall(r"\$(\w+)", re.sub("'[^']*'|--.*", "", sql)))
    return NamedQuery(name, purpose, [each for each in used if each not in optional], optional, sql)
