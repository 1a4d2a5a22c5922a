"""What the released finder stored is still shown."""

import tarfile
from pathlib import Path

import duckdb

from tests.support import rows

SUGGESTIONS = """select fragment_id, candidate_id, scope, rank, score, image_id, is_copied, is_thin
    from candidates order by all"""


def test_a_released_marts_candidates_are_shown_after_migration(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "mart/released/format_1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    mart = tmp_path / "catalogue" / "mart.duckdb"
    with duckdb.connect(mart, read_only=True) as connection:
        before = connection.execute(SUGGESTIONS).fetchall()

    # The file's copy of the verdicts lagged behind the store's.
    judged = "select fragment_id_1, fragment_id_2 from verdicts where verdict <> 'unsure'"
    settled = set(map(frozenset, rows(mart, judged)))
    still_open = [row for row in before if frozenset(row[:2]) not in settled]
    assert rows(mart, SUGGESTIONS) == still_open != []
    ((evidence,),) = rows(mart, "select distinct evidence from best_pairs")
    assert "run find again" in evidence
