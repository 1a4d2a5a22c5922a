"""IIIF manifests: lists of them by shelfmark, and which fragment of a join an address shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genizah_mart.language.characters import plain
from genizah_mart.settings import Source
from genizah_mart.sources.classmarks import library, members
from genizah_mart.sources.classmarks.addresses import classmark_in
from genizah_mart.sources.raw import About, Manifest, Refusal, Row
from genizah_mart.sources.tables.reader import read_table
from genizah_mart.sources.tables.shapes import find_headings

# The columns of a list, each with the headings that it may have.
_HEADINGS = {
    "shelfmark": ("shelfmark", "classmark", "fragment_id"),
    "iiif_url": ("iiif_url", "manifest_url", "iiif_manifest", "manifest", "iiif", "url"),
    "url": ("viewer_url", "url"),
}
_ADDRESS = re.compile(r"https?://[^\s/]+/\S{1,2000}", re.IGNORECASE)

_PRINCETON = "Princeton's Center for Digital Humanities and Geniza Lab"
# The public lists, by where all their manifests are.
_PUBLIC = {
    "https://princetongenizalab.github.io/iiif/bodleian/": About(
        "oxford-manifests", f"{_PRINCETON}; images: Bodleian Libraries", "CC BY-NC 4.0"
    ),
    "https://princetongenizalab.github.io/iiif/jrl/": About(
        "manchester-manifests", f"{_PRINCETON}; images: John Rylands Library", "CC BY-NC-SA 4.0"
    ),
}
# Whose fragments a host shows, where its addresses hold no classmark.
_HOSTS = {"princeton.edu/": "JTS", "upenn.edu/": "Penn", "ox.ac.uk/": "Oxford"}


class Listing(NamedTuple):
    """Fragments with their manifests, viewers' pages and old names, which need not line up.

    Some of those may belong to `n_unnamed` more fragments.
    """

    file: str
    line: int
    fragment_ids: list[str]
    manifest_urls: list[str]
    viewer_urls: list[str]
    old_names: list[str]
    n_unnamed: int

    @property
    def is_of_one(self) -> bool:
        return len(self.fragment_ids) == 1 and not self.n_unnamed


def read_manifests(source: Source) -> Iterator[Row]:
    """A table of shelfmarks and the addresses of their manifests."""
    path = source.path
    rows, unreadable = read_table(
        path,
        "iiif",
        list(_HEADINGS),
        optional=["url"],
        headings=find_headings(path, _HEADINGS, source.encoding),
        encoding=source.encoding,
    )
    yield {"raw_unreadable_rows": unreadable}
    for start, about in _PUBLIC.items():
        if rows["iiif_url"].str.starts_with(start).fill_null(False).all():
            yield about._replace(is_public=True)
    for line, name, url, viewer in rows.select("line", *_HEADINGS).rows():
        ids, address = members(name or ""), _address(url)
        if ids and address:
            page = None if viewer == url else _address(viewer)
            yield from (Manifest(path.name, line, id_, address, page) for id_ in ids)
        elif ids:
            reason = "The manifest has no address. Give one that starts with https://."
            yield Refusal("iiif", path.name, line, reason, f"{name}: {url or ''}"[:200])
        else:
            reason = "The shelfmark names no fragment. Give its classmark in full."
            yield Refusal("iiif", path.name, line, reason, f"{name or ''}: {url}"[:200])


def matched_manifests(listings: Iterable[Listing]) -> Iterator[Manifest]:
    """Each manifest with the fragment that it shows, where that can be told."""
    alone_with: dict[str, set[str]] = defaultdict(set)
    found: dict[tuple[str, str], Manifest] = {}
    with_urls = (listing for listing in listings if listing.manifest_urls)
    for listing in sorted(with_urls, key=lambda each: not each.is_of_one):
        urls = [url for url in _addresses(listing.manifest_urls) if _may_be_manifest(url)]
        viewer_of = dict(_owners(listing, _addresses(listing.viewer_urls), {}))
        for id_, url in _owners(listing, urls, alone_with):
            manifest = Manifest(listing.file, listing.line, id_, url, viewer_of.get(id_))
            found.setdefault((id_, url), manifest)
            if listing.is_of_one:
                alone_with[url].add(id_)
    yield from found.values()


def _owners(
    listing: Listing, urls: list[str], alone_with: dict[str, set[str]]
) -> Iterator[tuple[str, str]]:
    """An address belongs to the members that it names, or that have it elsewhere on their own.

    Failing that, a library's addresses go to its members in order, if each then gets just one,
    and every unnamed member's address is accounted for.
    """
    ids = listing.fragment_ids
    left, unowned, n_of_others = set(ids), [], 0
    for url in urls:
        if classmark_in(url) != url:
            names = members(url)
            owners = [id_ for id_ in ids if id_ in names] or [
                id_ for id_ in ids for name in names if _overlap(id_, name)
            ]
        elif listing.is_of_one:
            owners = ids
        elif url in alone_with:
            owners = [id_ for id_ in ids if id_ in alone_with[url]]
        else:
            unowned.append(url)
            continue
        n_of_others += not owners
        left.difference_update(owners)
        yield from ((id_, url) for id_ in owners)
    for host, keeper in _HOSTS.items() if n_of_others >= listing.n_unnamed else ():
        hosted = [url for url in unowned if host in url]
        kept = [id_ for id_ in ids if hosted and id_ in left and library(id_) == keeper]
        if len(kept) == len(hosted):
            yield from zip(kept, hosted, strict=True)


def _overlap(first: str, second: str) -> bool:
    """Whether one id is a piece of the other, as 12.13a and 12.13.1 are of 12.13."""
    whole, piece = sorted((first, second), key=len)
    return piece.startswith(whole) and not piece[len(whole) :][:1].isdigit()


def _addresses(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_address, texts))))


def _address(text: str | None) -> str | None:
    """`text` if it is a web address, with one slash after its host."""
    text = plain(text or "").strip()
    return re.sub(r"^(\w+://[^/]+)//", r"\1/", text) if _ADDRESS.fullmatch(text) else None


def _may_be_manifest(url: str) -> bool:
    """PGP's column of manifests also holds a few viewers and single images."""
    return not re.search(r"\.jpe?g$|\.faces\?", url)
