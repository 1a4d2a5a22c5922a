from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genizah_mart.language.layouts import line_count, read_layout
from genizah_mart.language.measures import find_size, leaf_width_cm, length_cm


@pytest.mark.parametrize(
    ("text", "unit", "cm"),
    [
        ("7½", "in", 19.05),
        ("7½ in", None, 19.05),
        ('7-1/2"', "cm", 19.05),
        ("8 3/4 in.", "cm", 22.225),
        ("3/4", "inches", 1.905),
        ("1,200", "mm", 120),
        ("1.200 mm", None, 120),
        ("182,5", "mm", 18.25),
        ("18,250", "cm", 18.25),
        (".9", "cm", 0.9),
        ("11,8", "CM", 11.8),
        ("18·5", "cm", 18.5),
        ("c. 18", "cm", 18),
        ("c.18", "cm", 18),
        ("[12]", "cm", 12),
        ("9.4.", "cm", 9.4),
        ("P1: 18.2", "cm", 18.2),
        ("(a) 18.2", "cm", 18.2),
        ("18-22.2", "cm", 22.2),
        ("18 cm to 22 cm", "mm", 22),
        ("18.2cm", "mm", 18.2),
        ("182 x 120 mm", "cm", 18.2),
        ("\u200f١٨٫٢", "cm", 18.2),
        ('18.2 ס"מ', None, 18.2),
        ("185 (140) mm", "cm", 18.5),
        ("18", None, None),
        ("18", "cubits", None),
        ("120 px", "cm", None),
        ("see note 3", "cm", None),
        ("12.3.2024", "cm", None),
        ("-5", "cm", None),
        ("0", "cm", None),
        ("", "cm", None),
    ],
)
def test_lengths(text, unit, cm):
    assert length_cm(text, unit) == cm


@given(st.integers(1, 40), st.integers(1, 15))
def test_inches_with_any_sixteenth(whole, sixteenths):
    part = Fraction(sixteenths, 16)
    cm = pytest.approx(float(whole + part) * 2.54, abs=1e-3)
    assert length_cm(f"{whole} {part}", "in") == cm
    assert find_size(f"paper, {whole} {part} x {whole} {part} in., 9 lines")[:2] == (cm, cm)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("1 leaf, 245 x 180 mm", (24.5, 18, None)),
        ("c.245×180mm", (24.5, 18, None)),
        ("24 cm by 18 cm", (24, 18, None)),
        ("P1: 18.2 × 25.7 (1 leaf: 16.5); 9 lines", (18.2, 25.7, 16.5)),
        ("paper, about 7 1/2 x 5 in., 2 columns", (19.05, 12.7, None)),
        ("written area: 120 x 80 mm; leaf 200 x 150 mm", (20, 15, None)),
        ("120 x 80 mm (written space)", None),
        ("7 1/2 x 5 (about) in.", (19.05, 12.7, None)),
        ("7 1/2 x 5 and 6 x 2 1/2 in.", (19.05, 12.7, None)),
        ("45 x 30", (None, None, None)),
        ("45 x 30 in two columns", (None, None, None)),
        ("2 x 20 lines", None),
        ("185 x 123 (140 x 90) mm", (18.5, 12.3, None)),
        ("185 x 123 [140 x 90] mm", (18.5, 12.3, None)),
        ("185 x 123 mm (written area 140 x 90 mm)", (18.5, 12.3, None)),
        ("185 x 123 (7 1/4 x 4 3/4 in.)", (None, None, None)),
        ("18 x 25 (1 leaf: 12) cm", (18, 25, 12)),
        ("12 x 18 cm (w x h)", (18, 12, None)),
    ],
)
def test_sizes_in_prose(text, size):
    assert find_size(text) == size


def test_a_leafs_width_has_the_unit_of_the_whole():
    assert leaf_width_cm("257 mm (1 leaf: 165)", "cm") == 16.5
    assert leaf_width_cm("(1) 25.7", "cm") is None


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("17-20", 18.5),
        ("17 to 20 ll.", 18.5),
        ("c. 20", 20),
        ("18.5", 18.5),
        ("twelve lines", 12),
        ("twenty-two lines", 22),
        ("7 + 2 lines", 7),
        ("9 lines (recto); 12 lines (verso)", 12),
        ("6 1/2 x 4 7/8 in., 2 columns, 16 lines; injured.", 16),
        ("various lines", None),
        ("-3", None),
    ],
)
def test_line_counts(text, lines):
    assert line_count(text) == lines


@pytest.mark.parametrize(
    "text",
    [
        "9 lines + marginalia (recto); 12 lines in two columns (verso)",
        "recto: 9 lines; verso: 12 lines, in double columns",
        "2 cols., 9 lines on the recto and 12 on the verso",
    ],
)
def test_sides_and_columns(text):
    assert read_layout(text) == (9, 12, 9, 12, 2)


@given(st.text("0123456789 ./,-x½()mcin:'", max_size=16))
def test_any_text_gives_a_positive_length_or_none(text):
    lengths = [length_cm(text, "mm"), leaf_width_cm(text, "in"), *(find_size(text) or ())]
    assert all(length is None or length > 0 for length in lengths)
