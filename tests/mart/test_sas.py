import random
from collections import Counter

import pytest

from tests.mart import sas_model
from tests.support import cli, image, rows, write_fgp

PAIRS = """
select image_id_1, image_id_2, fragment_id_1, fragment_id_2, is_join, avg_line_height_diff,
    avg_line_spac_diff, top_mrgn_diff, bottom_mrgn_diff, left_mrgn_diff, right_mrgn_diff,
    height_diff, width_diff, width_written_diff, height_written_diff, n_lines_diff,
    completeness_calc, bifolio, qty_conc
from pairs
"""


def refresh(folder, images, joins, derivation):
    mart = folder / f"{derivation}.duckdb"
    cli("refresh", *write_fgp(folder, images, joins), "--derivation", derivation, "--mart", mart)
    return mart


def untidy_corpus(seed):
    """Overlapping joins, unknown classmarks, repeated ids, and every kind of missing value."""
    rng = random.Random(seed)
    classmarks = [f"{prefix}{n}" for prefix in ("", "0", "a", "B", "é") for n in range(14)]
    images = [
        image(
            rng.choice([*classmarks[:-5], ""]),
            str(rng.randrange(900)),
            dpi=rng.choice([300, 600, 699, 700, 0, -1, "", "."]),
            dpi_grid=rng.choice([0, "", 2, 312.5]),
            frag_qty=rng.choice(["good", "Empty", "", "Not Text", "suspectedNoisy"]),
            completeness=rng.choice(["0,25", "0,999", "0,5", "0", "", "1"]),
            n_lines=rng.randrange(30),
            **{f"bif_loc{end}": rng.choice([""] * 6 + [0, 5]) for end in ("x1", "x2", "y1", "y2")},
            **{
                field: rng.choice([rng.uniform(-20, 900)] * 30 + [".", "oops"])
                for field in sas_model.LENGTHS
            },
        )
        for _ in range(rng.randrange(250, 400))
    ]
    joins = {n: rng.choices(classmarks, k=rng.randint(1, 6)) for n in rng.sample(range(150), 40)}
    return images, joins


@pytest.mark.parametrize("seed", range(4))
def test_sas_equals_a_row_by_row_model_of_the_data_steps(tmp_path, seed):
    images, joins = untidy_corpus(seed)
    expected = Counter(sas_model.dataset(images, joins))
    assert Counter(rows(refresh(tmp_path, images, joins, "sas"), PAIRS)) == expected
    assert max(expected.values()) > 1


def test_a_join_of_four_gives_7_rows_where_the_prose_promises_24(tmp_path):
    images = [image(fragment, f"{fragment}{side}") for fragment in "ABCD" for side in "12"]
    mart = refresh(tmp_path, images, {1: "ABCD"}, "sas")
    found = rows(mart, "select image_id_1, image_id_2 from pairs where is_join order by all")
    sides = "A1 A2 A2 B1 B2 C1 C2".split(), "B1 B2 C1 C2 D1 D2 D2".split()
    assert found == sorted(zip(*sides, strict=True))
    counts = "select derivation, count(*) from pairs_by_derivation where is_join group by all"
    assert dict(rows(mart, counts)) == {"sas": 7, "corrected": 24}


FAULTY = [
    image("A", "1", dpi_grid=200, bif_locy2=0),
    image("B", "2"),
    image("C", "2"),
    image("D", "4", top_mrgn=-1),
    image("E", "5", height="inf"),
    image("F", "6", dpi=700),
    image("G", "7", dpi=0),
    image("H", "8", completeness="1,0"),
]
FAULTY_JOINS = {1: "ABZB", 2: "AF"}
REJECTS = "select source, line, reason from rejected_rows order by all"
FIRST = "select height_in, is_bifolio from images where image_id = '1'"


def test_corrected_rejects_each_faulty_line_with_its_reason(tmp_path):
    mart = refresh(tmp_path, FAULTY, FAULTY_JOINS, "corrected")
    assert rows(mart, REJECTS) == [
        ("images", 3, "duplicate image id: line 2 has it too"),
        ("images", 4, "a margin is negative"),
        ("images", 5, "HEIGHT 'inf' cannot be read as a number, and counts as missing"),
        ("joins", 3, "unknown classmark: no image has this INV_ID"),
        ("joins", 4, "repeats line 2"),
    ]
    assert sorted(rows(mart, "select fragment_id from images")) == [(each,) for each in "ABEH"]
    assert rows(mart, FIRST) == [(4, True)]


def test_sas_keeps_faulty_lines_and_warns(tmp_path):
    mart = refresh(tmp_path, FAULTY, FAULTY_JOINS, "sas")
    lines = [("images", 5), ("joins", 4)]
    assert [row[:2] for row in rows(mart, REJECTS)] == lines
    assert rows(mart, "select count(*) from images") == [(5,)]
    assert rows(mart, FIRST) == [(0.04, False)]
    warnings = dict(rows(mart, "select audit, n_bad_rows from audit_history"))
    assert warnings["sas_keeps_faulty_images"] == 2
    assert warnings["sas_keeps_joins_without_images"] == 2
