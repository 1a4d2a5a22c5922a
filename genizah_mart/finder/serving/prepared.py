"""The families' data, ready to compare. It is large, and can be prepared again, so it is a cache.

`find` writes it. A question only reads it, and takes in what has changed since.
"""

from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection

from genizah_mart.finder import evidence
from genizah_mart.finder.data.gallery import Gallery
from genizah_mart.finder.evidence.corpus import Corpus, read_corpus, updated_corpus
from genizah_mart.finder.serving.storage import Field, OutdatedError, assembled, flattened
from genizah_mart.learning.threads import thread_map
from genizah_mart.mart.storage.layout import beside
from genizah_mart.support.cache import Cache
from genizah_mart.support.progress import log

_CONTENTS, _GALLERY = "(contents)", "(gallery)"
# The refresh that the parts were made from, and their names.
_Contents = tuple[str, list[str]]


def keep(mart: Path, refresh: str, corpus: Corpus) -> None:
    cache = _cache(mart)
    parts = {_GALLERY: corpus.gallery} | {family.name: family for family in corpus.families}
    for name, part in parts.items():
        cache.put(name, refresh, list(flattened(part)))
    cache.put(_CONTENTS, list(_kinds()), (refresh, list(parts)))
    cache.prune()


def is_kept(mart: Path, refresh: str) -> bool:
    return _contents(mart)[0] == refresh


def current_corpus(connection: DuckDBPyConnection, mart: Path, refresh: str) -> Corpus:
    """That of the mart as it is, after `refresh`."""
    kept_after, names = _contents(mart)
    cache, kinds = _cache(mart), _kinds()

    def part(name: str) -> object:
        return assembled(cache.get(name, kept_after, list[Field]) or [], kinds[name])

    try:
        gallery, *families = thread_map(part, names or [_GALLERY])
    except OutdatedError:
        log.info("Reading the evidence. After `genizah-mart find`, answers come sooner.")
        return read_corpus(connection)
    corpus = Corpus(gallery, families, np.zeros(gallery.entries.height, bool))
    return corpus if kept_after == refresh else updated_corpus(connection, corpus)


def _cache(mart: Path) -> Cache:
    return Cache(beside(mart, "cache") / "finder")


def _kinds() -> dict[str, type]:
    return {_GALLERY: Gallery} | {kind.name: kind for kind in evidence.FAMILIES}


def _contents(mart: Path) -> _Contents:
    return _cache(mart).get(_CONTENTS, list(_kinds()), _Contents) or ("", [])
