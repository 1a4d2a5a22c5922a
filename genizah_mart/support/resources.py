"""Where the SQL files and dashboard pages are: inside a wheel, or beside a checkout's package."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent

SQL_FOLDER = _ROOT / "sql"
DASHBOARD_FOLDER = _ROOT / "dashboards"


@cache
def query_text(name: str) -> str:
    """The text of `sql/queries/<name>.sql`."""
    return (SQL_FOLDER / "queries" / f"{name}.sql").read_text(encoding="utf-8")
