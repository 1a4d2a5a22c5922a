"""Whether doing some work again would give what the mart already holds."""

import json

from duckdb import DuckDBPyConnection

from genizah_mart.settings import SOURCE_SETTINGS, Settings
from genizah_mart.support.resources import query_text
from genizah_mart.support.versions import versions


def is_current(connection: DuckDBPyConnection, kind: str, settings: Settings) -> bool:
    """Whether a kind's newest run read the present tables, with these settings and this code."""
    fresh = connection.execute(query_text("jobs/fresh_run"), [kind]).fetchall()
    return any(
        same_settings(settings, recorded, seed) and made_with == versions()
        for recorded, seed, made_with in fresh
    )


def same_settings(settings: Settings, recorded: str, seed: int) -> bool:
    """Paths do not count, so that a moved folder repeats nothing: checksums stand for them."""
    then = json.loads(recorded)
    names = then.keys() & set(Settings.__struct_fields__) - set(SOURCE_SETTINGS)
    now = json.loads(settings.as_json(*names))
    return seed == settings.seed and all(then[name] == now[name] for name in names)
