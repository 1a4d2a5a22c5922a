"""The one view of a fragment and of a pair, which `show`, the desk and the dossier all read.

Each part of a view is read when it is first used. `rendering/templates/` turns the parts into HTML.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from genizah_mart.api.base import Row
from genizah_mart.api.pairs import AlignedLines, PairMethods
from genizah_mart.api.photographs import PhotographMethods
from genizah_mart.api.places import Places, places_of
from genizah_mart.api.texts import TextView

if TYPE_CHECKING:
    import polars as pl

    from genizah_mart.finder.data.newcomer import Newcomer
    from genizah_mart.mart.photographs.arrangements import Face
    from genizah_mart.photographs import LetterPair

_SUMMARY = (
    *("fragment_id", "classmark", "library", "collection", "folder", "height_cm", "width_cm"),
    *("n_lines", "n_columns", "material", "language", "date_text", "genre", "other_names"),
)


class ViewMethods(PairMethods, PhotographMethods):
    """The part of `Mart` that gathers all that is known of a fragment or a pair."""

    def fragment(self, classmark: str) -> FragmentView:
        """One fragment, with its `records`, `partners`, `transcriptions` and so on."""
        return FragmentView(self, self.fragment_id(classmark))

    def pair(self, first: str, second: str, scope: str = "all") -> PairView:
        """Two fragments, with the evidence and opinions on a join. `scope` is the finder's."""
        return PairView(self, (self.fragment_id(first), self.fragment_id(second)), scope)

    def show(self, classmark: str) -> dict[str, pl.DataFrame]:
        """All that is known of a fragment, as a frame for each section, by name."""
        with self.snapshot() as mart:
            return mart.fragment(classmark).sections()


def _part(query: str) -> cached_property[pl.DataFrame]:
    return cached_property(lambda view: view.mart.query(query, fragment_id=view.fragment_id))


@dataclass(frozen=True)
class FragmentView:
    """All that is known of a fragment. `facts` measures `image_id`, or else its largest image."""

    mart: ViewMethods
    fragment_id: str
    image_id: str | None = None

    is_in_mart = True
    description = _part("fragments/fragment")
    corrections = _part("fragments/corrections")
    notes = _part("fragments/notes")
    records = _part("fragments/records")
    conflicts = _part("fragments/conflicts")
    passages = _part("fragments/passages")
    partners = _part("fragments/partners")
    transcriptions = _part("fragments/transcriptions")
    photographs = _part("fragments/photographs")
    links = _part("fragments/links")
    citation = _part("fragments/citation")
    people = _part("fragments/people")

    def sections(self) -> dict[str, pl.DataFrame]:
        """The parts that `show` prints."""
        import polars as pl

        other = pl.when(fragment_id_1=self.fragment_id).then("fragment_id_2")
        moment = pl.col("decided_at").dt.convert_time_zone("UTC")
        moment = moment.dt.strftime("%Y-%m-%d %H:%M:%S+00")
        opinions = self.opinions.select(
            other.otherwise("fragment_id_1").alias("other_fragment_id"),
            *("verdict", "who", moment, "note", "is_disputed", "relation"),
        )
        return {
            "fragment": self.description.select(_SUMMARY),
            "corrections": self.corrections.with_columns(moment),
            "notes": self.notes.with_columns(moment),
            "records": self.records,
            "conflicts": self.conflicts,
            "passages": self.passages,
            "partners": self.partners,
            "statements": self.statements.drop("stated_in", "in_record_of"),
            "opinions": opinions.sort("other_fragment_id", "decided_at", "who"),
            "transcriptions": self.transcriptions,
            "photographs": self.photographs,
            "links": self.links,
            "citation": self.citation,
        }

    @property
    def classmark(self) -> str:
        return self.description["classmark"].item()

    @cached_property
    def facts(self) -> Row:
        """Its description, with the measurements of one image."""
        image = self.mart.row(
            "fragments/image", fragment_id=self.fragment_id, image_id=self.image_id
        )
        return self.description.row(0, named=True) | image

    @cached_property
    def statements(self) -> pl.DataFrame:
        return self.mart.query("fragments/statements", ids=[self.fragment_id])

    @cached_property
    def opinions(self) -> pl.DataFrame:
        """On every pair that it is in, newest first."""
        return self.mart.query("verdicts/opinions", ids=[self.fragment_id])

    @cached_property
    def text(self) -> TextView:
        return TextView.of_fragment(self.mart, self.fragment_id)

    @cached_property
    def faces(self) -> list[Face]:
        return self.mart.faces(self.fragment_id)

    @property
    def member_ids(self) -> list[str]:
        """Itself and its known partners, whose candidates are its own too."""
        return sorted([self.fragment_id, *self.partners["fragment_id"]])

    def candidates(self, scope: str = "all") -> pl.DataFrame:
        return self.mart.stored_candidates(self.member_ids, scope)


@dataclass(frozen=True)
class PairView:
    """All that bears on whether two fragments join."""

    mart: ViewMethods
    ids: tuple[str, str]
    scope: str = "all"

    @cached_property
    def fragments(self) -> list[FragmentView]:
        """The two, each measured in the image that the finder matched."""
        found = self.suggestion  # It may have them the other way round.
        images = found and {
            found["fragment_id"]: found["image_id"],
            found["candidate_id"]: found["candidate_image_id"],
        }
        return [FragmentView(self.mart, id_, images.get(id_)) for id_ in self.ids]

    @cached_property
    def is_known(self) -> bool:
        """Whether they are partners, by the sources or by a verdict."""
        return bool(self.partnership)

    @cached_property
    def partnership(self) -> Row:
        """The second's row among the first's `partners`, with `is_by_verdict`, or else empty."""
        partners = FragmentView(self.mart, self.ids[0]).partners.filter(fragment_id=self.ids[1])
        return next(partners.iter_rows(named=True), {})

    @cached_property
    def suggestion(self) -> Row:
        """The finder's open suggestion of the pair, with its `score` and `flags`, or else empty."""
        # One query for both ways round would read every candidate in the mart.
        for first, second in () if self.is_known else (self.ids, self.ids[::-1]):
            asked = {"first": first, "second": second, "scope": self.scope}
            if (rows := self.mart.explained("pairs/suggestion", **asked)).height:
                return rows.row(0, named=True)
        return {}

    @cached_property
    def evidence(self) -> pl.DataFrame | None:
        """What each family adds: as stored for a suggestion, or else `evidence_in_full`."""
        if self.suggestion:
            return self.mart.query("pairs/evidence", pair=self.suggestion["pair"])
        return self.evidence_in_full

    @cached_property
    def evidence_in_full(self) -> pl.DataFrame | None:
        """Weighed by the model, which adds each family's `detail`. None if there is no model."""
        return self.mart.evidence(self._first, self.ids[1]) if self.mart.has_model() else None

    @cached_property
    def statements(self) -> pl.DataFrame:
        return self.mart.query("fragments/statements", ids=list(self.ids), among=True)

    @cached_property
    def opinions(self) -> pl.DataFrame:
        """Oldest first."""
        return self._opinions(None)

    def opinion_of(self, who: str) -> Row:
        """One person's row of `opinions`, or else empty."""
        return next(self._opinions(who).iter_rows(named=True), {})

    def _opinions(self, who: str | None) -> pl.DataFrame:
        lower, higher = sorted(self.ids)
        rows = self.mart.query("verdicts/opinions", ids=[lower], who=who)
        return rows.filter(fragment_id_1=lower, fragment_id_2=higher).reverse()

    @cached_property
    def texts(self) -> tuple[list[Row], list[Row], list[Row]]:
        """The transcribed sides of the first alone, of the second alone, and across both."""
        ours, theirs = (fragment.transcriptions.to_dicts() for fragment in self.fragments)
        both = [side for side in ours if side["runs_across"] and side in theirs]
        return [s for s in ours if s not in both], [s for s in theirs if s not in both], both

    @cached_property
    def places(self) -> Places | None:
        """Where both stand in a work, if they hold one."""
        first, second = self.fragments
        are_placed = first.passages.height and second.passages.height
        return places_of(first.text, second.text) if are_placed else None

    @cached_property
    def can_be_aligned(self) -> bool:
        return all(self.texts[:2]) and self.mart.has_model()

    @cached_property
    def aligned_lines(self) -> AlignedLines | None:
        """The evidence is asked first, since that is stored and this needs the finder."""
        if not self.can_be_aligned or self.evidence is None:
            return None
        may_run_on = any(self.evidence.filter(family="torn lines")["words"])
        return self.mart.aligned_lines(self._first, self.ids[1]) if may_run_on else None

    @property
    def _first(self) -> str | Newcomer:
        """As the finder is asked about it."""
        return self.ids[0]

    @cached_property
    def like_letters(self) -> list[LetterPair]:
        are_pictured = all(each.description["has_photographs"].item() for each in self.fragments)
        return self.mart.like_letters(*self.ids) if are_pictured else []
