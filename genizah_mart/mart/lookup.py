"""Find the fragment that typed text means."""

from duckdb import DuckDBPyConnection

from genizah_mart.sources.classmarks import resolve, spellings
from genizah_mart.support.resources import query_text


def fragment_id(connection: DuckDBPyConnection, text: str, *, judged_too: bool = False) -> str:
    """Its id, or an error that lists the nearest classmarks.

    With `judged_too`, a fragment that has left the mart is found if it still has a verdict.
    """
    names = spellings(text)
    found = connection.execute(query_text("mart/named"), {"names": names}).fetchall()
    ids = {name for name, _, is_alias in found if not is_alias}
    aliases: dict[str, list[str]] = {}
    for name, id_, is_alias in found:
        if is_alias:
            aliases.setdefault(name, []).append(id_)
    # Most texts are settled by those few rows, without a list of every classmark.
    for meant in [*([name] for name in names if name in ids), *map(aliases.get, names)]:
        if meant and len(meant) == 1:
            return meant[0]
    every = connection.execute(query_text("mart/classmarks"), {"judged_too": judged_too})
    return resolve(text, dict(every.fetchall()), aliases)
