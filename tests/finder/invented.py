"""Invented catalogues for the finder, and ways to ask about them."""

import json

from genizah_mart.finder.data.gallery import read_knowledge
from genizah_mart.finder.evaluation.folds import queries
from genizah_mart.finder.evaluation.run import read_folds
from genizah_mart.finder.evidence.corpus import read_corpus
from genizah_mart.mart.storage.reading import connect
from tests.sources.tei_records import write_records
from tests.support import cli

BLANK = dict.fromkeys(
    ["summary", "height", "width", "layout", "extent", "material", "language", "condition"], ""
) | {"title": "Genizah Fragment"}


def made_up_words(rng, n):
    syllables = [consonant + vowel for consonant in "bdglmnrst" for vowel in "aiu"]
    return ["".join(rng.choice(syllables, 4)) for _ in range(n)]


def refresh(folder, records, *flags):
    mart = folder / "mart.duckdb"
    cli("refresh", "--tei", write_records(folder / "tei", records), *flags, "--mart", mart)
    return mart


def find(mart, *arguments):
    return json.loads(cli("find", *arguments, "--mart", mart, "--format", "json"))


def evaluation(mart, sources=None):
    """The folds of seed 1, and their queries."""
    with connect(mart) as connection:
        folds = read_folds(connection, 1, sources)
        return folds, queries(folds, folds.giveaways(connection))


def inputs(mart, sources=None):
    with connect(mart) as connection:
        corpus = read_corpus(connection, sources)
        return corpus, read_knowledge(connection, corpus.gallery)
