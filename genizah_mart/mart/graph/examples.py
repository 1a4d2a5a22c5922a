"""The example queries in sql/examples/, which the docs and the dashboard's console both show."""

from functools import cache
from typing import NamedTuple

from genizah_mart.support.resources import SQL_FOLDER


class Example(NamedTuple):
    """A query. Its folder's name is its topic, and its first line its title."""

    topic: str
    title: str
    sql: str


@cache
def examples() -> list[Example]:
    """Every example, in the order of the numbers that open the names of folders and files."""
    found = []
    for path in sorted((SQL_FOLDER / "examples").glob("*/*.sql")):
        sql = path.read_text(encoding="utf-8")
        topic = path.parent.name.partition("_")[2].replace("_", " ").capitalize()
        found.append(Example(topic, sql.partition("\n")[0].removeprefix("-- "), sql))
    return found
