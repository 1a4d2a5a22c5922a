"""What a user may narrow a list of candidates to."""

from typing import NamedTuple, Self

from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.finder.serving.shortlists import Suggestion
from genizah_mart.mart.frames import frame


class Filters(NamedTuple):
    """Each is None to let everything pass."""

    relation: str | None = None
    genre: str | None = None
    library: str | None = None

    def checked(self, connection: DuckDBPyConnection) -> Self:
        """As the mart spells them."""
        given = {name: typed for name, typed in self._asdict().items() if typed is not None}
        if not given:
            return self
        from genizah_mart.sources.classmarks import find_library

        choices = frame(connection, "finder/filter_choices").row(0, named=True)
        for name, typed in given.items():
            meant = (name == "library" and find_library(typed)) or " ".join(typed.split())
            spellings = {choice.casefold(): choice for choice in choices[name]}
            if meant.casefold() not in spellings:
                listed = ", ".join(choices[name]) or "none"
                raise GenizahError(f"The mart has no {name} '{typed}'. Give one of: {listed}.")
            given[name] = spellings[meant.casefold()]
        return self._replace(**given)

    def passing(self, connection: DuckDBPyConnection, rows: list[Suggestion]) -> list[Suggestion]:
        """Those whose candidates pass. They keep their ranks."""
        if self.genre or self.library:
            ids = [row["candidate_id"] for row in rows]
            asked = {"ids": ids, "genre": self.genre, "library": self.library}
            kept = set(frame(connection, "finder/filtered", asked)["fragment_id"])
            rows = [row for row in rows if row["candidate_id"] in kept]
        return [row for row in rows if self.relation in (None, row["relation"])]
