"""One file of Sefaria's export: one version of a work, as JSON."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from genizah_mart.sources.works.versions import NoWorkError, Segment, WorkVersion

MERGED = "merged"
# Hebrew, Aramaic and Judaeo-Arabic. Sefaria's `he` stands for the script, so a translation into
# Yiddish says so under another key, or in its title: `[yi]`.
_LANGUAGES = {"he", "arc", "tmr", "jpa", "jrb"}
_TAGGED = re.compile(r"\[([A-Za-z]{2,3})\]$")


def read_sefaria(data: bytes) -> list[WorkVersion]:
    """The file's work or, if it is complex, each of its parts, named as Sefaria cites them."""
    file = _parsed(data)
    version = _text(file.get("versionTitle"))
    tag = _TAGGED.search(version or "")
    for language in file.get("language"), file.get("actualLanguage"), tag and tag[1]:
        if language and str(language).lower() not in _LANGUAGES:
            raise NoWorkError(
                f"This version of {file['title']} is in the language '{language}', and is left"
                " out. Give one in Hebrew, Aramaic or Judaeo-Arabic."
            )
    levels = file.get("sectionNames")
    is_by_folio = isinstance(levels, list) and levels[:1] == ["Daf"]
    about = WorkVersion(
        title="",
        segments=[],
        version=_merged_from(file) or version,
        licence=_licence(file),
        url=_text(file.get("versionSource")),
        priority=-1 if version == MERGED else _priority(file),
        numbering="folio" if is_by_folio else "verse",
    )
    try:
        return [
            about._replace(title=title, segments=list(_segments(text, is_by_folio)))
            for title, text in _parts(file["title"], file["text"])
        ]
    except RecursionError as error:
        raise NoWorkError("The text is nested too deeply. Download it again.") from error


def _parsed(data: bytes) -> dict[str, Any]:
    """The file's keys, which include a title and a text."""
    try:
        file = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError) as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        raise NoWorkError(
            f"The file is not whole JSON in UTF-8 ({error}). Download it again.",
            data.count(b"\n", 0, int(place[1]) if place else None) + 1,
        ) from error
    if not (isinstance(file, dict) and _text(file.get("title")) and "text" in file):
        raise NoWorkError(
            "The file lacks a work's `title` and `text`, as Sefaria's schemas and indexes do. Give"
            " a file from the export's json folder, or move this one out of the source."
        )
    return file


def _text(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def _licence(file: dict[str, Any]) -> str | None:
    licence = _text(file.get("license"))
    return None if (licence or "").lower() == "unknown" else licence


def _priority(file: dict[str, Any]) -> float:
    """Sefaria's rank of the version. It may be a number, a string of one, or empty."""
    with suppress(TypeError, ValueError, OverflowError):
        return max(0, float(file.get("priority", 0)))
    return 0


def _merged_from(file: dict[str, Any]) -> str | None:
    """merged.json lists the title and address of each version that went into it."""
    listed = file.get("versions")
    if file.get("versionTitle") != MERGED or not isinstance(listed, list):
        return None
    titles = [str(each[0]) for each in listed if isinstance(each, list) and each]
    return f"{MERGED}: {'; '.join(titles)}" if titles else None


def _parts(title: str, text: object) -> Iterator[tuple[str, object]]:
    """A complex work's main part has no name."""
    if not isinstance(text, dict):
        yield title, text
        return
    for name, part in text.items():
        yield from _parts(title if name in ("", "default") else f"{title}, {name}", part)


def _segments(text: object, is_by_folio: bool) -> Iterator[Segment]:
    """The first two levels are chapter and verse. A plain list is one chapter, and pages count
    from 1a."""
    sections = text if isinstance(text, list) else [text]
    if is_by_folio:
        for page, lines in enumerate(sections):
            yield from ((page // 2 + 1, page % 2 + 1, line) for line in _strings(lines))
        return
    if not any(isinstance(section, list) for section in sections):
        sections = [sections]
    for chapter, verses in enumerate(sections, 1):
        for verse, parts in enumerate(verses if isinstance(verses, list) else [verses], 1):
            yield from ((chapter, verse, part) for part in _strings(parts))


def _strings(nested: object) -> Iterator[str]:
    """A missing section may be empty, null or 0."""
    if isinstance(nested, list):
        for each in nested:
            yield from _strings(each)
    elif isinstance(nested, str) and nested:
        yield nested
