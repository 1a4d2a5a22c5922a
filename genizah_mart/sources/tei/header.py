"""What a TEI catalogue's headers say of it: who publishes it, when, and on what terms."""

import datetime
import re
from collections import Counter
from contextlib import suppress

from genizah_mart.sources.raw import About
from genizah_mart.sources.tei.text import XML_ID, Element, name, text

# The public catalogues, by their publisher and the library that holds what they describe.
_PUBLIC = {
    ("Cambridge University Library", "Cambridge"): About(
        "cambridge", "Cambridge University Library", is_public=True
    ),
    ("Bodleian Library", "Oxford"): About("oxford", "Bodleian Libraries", is_public=True),
    ("Bodleian Libraries", "Oxford"): About("oxford", "Bodleian Libraries", is_public=True),
}
_CREATIVE_COMMONS = re.compile(
    r"Creative Commons (Attribution(?:-(?:NonCommercial|ShareAlike|NoDeriv\w+))*) (\d\.\d)"
)
_TERMS = {"Attribution": "BY", "NonCommercial": "NC", "ShareAlike": "SA"}


class Headers:
    """The headers of a catalogue's files, seen one at a time."""

    def __init__(self) -> None:
        self._publishers: Counter[str] = Counter()
        self._licences: dict[str, str | None] = {}
        self._dates: set[str] = set()

    def add(self, root: Element) -> None:
        publisher = ""
        for found in root.iter("{*}publicationStmt", "{*}change"):
            if name(found) == "change":
                self._dates.add(found.get("when", ""))
                continue
            for child in found.iterchildren("{*}publisher", "{*}date"):
                if name(child) == "date":
                    self._dates.add(child.get("when") or child.text or "")
                else:
                    publisher = publisher or text(child)
            if not self._licences.get(publisher):
                self._licences[publisher] = _licence(found)
        self._publishers[publisher] += 1

    def about(self, holder: str | None) -> About:
        """What most files say. `holder` is the library that keeps most of their fragments."""
        publisher = next(iter(self._publishers.most_common(1)), ("", 0))[0]
        dates = []
        for date in self._dates:
            with suppress(ValueError):
                dates.append(datetime.date.fromisoformat(date.strip()[:10]))
        about = _PUBLIC.get((publisher, holder or ""), About(credit=publisher or None))
        return about._replace(licence=self._licences.get(publisher), date=max(dates, default=None))


def page_url(element: Element) -> str | None:
    """Where the Bodleian's Genizah catalogue shows a volume or part, if it is from there."""
    root = element.getroottree().getroot()
    volume, anchor = root.get(XML_ID, ""), element.get(XML_ID, "")
    publisher = root.findtext("{*}teiHeader/{*}fileDesc/{*}publicationStmt/{*}publisher", "")
    if "Bodleian" not in publisher or not re.fullmatch(r"volume_\d+", volume):
        return None
    page = f"https://genizah.bodleian.ox.ac.uk/catalog/{volume}"
    return f"{page}#{anchor}" if re.fullmatch(r"[\w.-]+", anchor) else page


def _licence(statement: Element) -> str | None:
    """The terms for the descriptions, which may stand beside those for the photographs."""
    for terms in statement.iterchildren("{*}availability"):
        if "image" in terms.get(XML_ID, "").lower():
            continue
        words = text(terms)
        if found := _CREATIVE_COMMONS.search(words):
            return f"CC {'-'.join(_TERMS.get(t, 'ND') for t in found[1].split('-'))} {found[2]}"
        targets = (licence.get("target") for licence in terms.iter("{*}licence"))
        if stated := words[:500] or next(filter(None, targets), None):
            return stated
    return None
