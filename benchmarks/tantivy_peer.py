"""Tantivy, set up to place a misread page: BM25 of letter n-grams, in overlapping windows.

It reads the same skeleton of consonants as our index does. Its index is one segment in memory,
without positions, and a query asks for no count, so that block-max WAND can skip postings.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
import tantivy

from genizah_mart.texts.identifying.library import RABBINIC, WorkIndex
from genizah_mart.texts.index import LEFT_OUT, SKELETON
from genizah_mart.texts.writing import Writing

_RERANKED = 10


class TantivySettings(NamedTuple):
    """Chosen on the development tractates. Windows overlap by half.

    The Bible's and the Mishnah's scores are multiplied by `boost`, so that they beat works that
    quote them. A long page is asked for by about `most_terms` n-grams, evenly spaced.
    """

    gram: int = 4
    window: int = 300
    boost: float = 1.3
    most_terms: int = 200


def _skeleton(letters: np.ndarray) -> tuple[str, np.ndarray]:
    """The skeleton as Latin letters, and the place of each."""
    places = np.flatnonzero(SKELETON[letters] != LEFT_OUT)
    return (SKELETON[letters[places]] + ord("a")).tobytes().decode(), places


class TantivyPeer:
    def __init__(self, library: WorkIndex, settings: TantivySettings) -> None:
        self.library, self.settings = library, settings
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("text", tokenizer_name="grams", index_option="freq")
        self.index = tantivy.Index(schema.build())
        grams = tantivy.Tokenizer.ngram(settings.gram, settings.gram)
        self.index.register_tokenizer("grams", tantivy.TextAnalyzerBuilder(grams).build())
        text, places = _skeleton(library.index.letters)
        limits, windows = np.searchsorted(places, library.index.text_starts).tolist(), []
        writer = self.index.writer(heap_size=1_000_000_000, num_threads=1)
        for work in range(len(limits) - 1):
            for start in range(limits[work], limits[work + 1], settings.window // 2):
                end = min(start + settings.window, limits[work + 1])
                writer.add_document(tantivy.Document(text=text[start:end]))
                windows.append((work, places[start], places[end - 1]))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher, self.windows = self.index.searcher(), np.array(windows)
        assert self.searcher.num_segments == 1  # So documents are numbered as they were added.
        self.is_early = library.works["age"].to_numpy()[self.windows[:, 0]] < RABBINIC

    def place(self, sides: pl.Series) -> pl.DataFrame:
        """Each `side`'s best window: its `work`, `first_chapter` and `last_chapter`."""
        writing = Writing.of(sides)
        text, places = _skeleton(writing.letters)
        limits = np.searchsorted(places, writing.text_starts).tolist()
        best = {
            side: self._best(text[limits[side] : limits[side + 1]]) for side in range(len(sides))
        }
        best = {side: window for side, window in best.items() if window is not None}
        works, firsts, lasts = self.windows[list(best.values())].T
        return pl.DataFrame(
            {
                "side": list(best),
                "work": self.library.works["work"].gather(works),
                "first_chapter": self.library.cite(firsts)[:, 0],
                "last_chapter": self.library.cite(lasts)[:, 0],
            }
        )

    def _best(self, text: str) -> int | None:
        n, schema, boost = self.settings.gram, self.index.schema, self.settings.boost
        step = max(1, -(-len(text) // self.settings.most_terms))
        grams = dict.fromkeys(text[at : at + n] for at in range(0, len(text) - n + 1, step))
        terms = [tantivy.Query.term_query(schema, "text", gram, "freq") for gram in grams]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
        hits = self.searcher.search(query, _RERANKED, count=False).hits
        scored = [(score * (boost if self.is_early[at.doc] else 1), at.doc) for score, at in hits]
        return max(scored)[1] if scored else None
