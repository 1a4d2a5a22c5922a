"""For the demo: the opening of Ruth as a work, and made-up copies of it, torn and misread."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from genizah_mart.texts.damage import misread, tear

# The consonants of the Masoretic text, which is in the public domain.
_RUTH = """\
1:1 ויהי בימי שפט השפטים ויהי רעב בארץ וילך איש מבית לחם יהודה לגור בשדי מואב הוא ואשתו ושני בניו
1:2 ושם האיש אלימלך ושם אשתו נעמי ושם שני בניו מחלון וכליון אפרתים מבית לחם יהודה
ויבאו שדי מואב ויהיו שם
1:3 וימת אלימלך איש נעמי ותשאר היא ושני בניה
1:4 וישאו להם נשים מאביות שם האחת ערפה ושם השנית רות וישבו שם כעשר שנים
1:5 וימותו גם שניהם מחלון וכליון ותשאר האשה משני ילדיה ומאישה
1:6 ותקם היא וכלתיה ותשב משדי מואב כי שמעה בשדה מואב כי פקד יהוה את עמו לתת להם לחם
1:7 ותצא מן המקום אשר היתה שמה ושתי כלתיה עמה ותלכנה בדרך לשוב אל ארץ יהודה
1:8 ותאמר נעמי לשתי כלתיה לכנה שבנה אשה לבית אמה יעשה יהוה עמכם חסד
כאשר עשיתם עם המתים ועמדי
1:9 יתן יהוה לכם ומצאן מנוחה אשה בית אישה ותשק להן ותשאנה קולן ותבכינה
1:10 ותאמרנה לה כי אתך נשוב לעמך
1:11 ותאמר נעמי שבנה בנתי למה תלכנה עמי העוד לי בנים במעי והיו לכם לאנשים
1:12 שבנה בנתי לכן כי זקנתי מהיות לאיש כי אמרתי יש לי תקוה
גם הייתי הלילה לאיש וגם ילדתי בנים
1:13 הלהן תשברנה עד אשר יגדלו הלהן תעגנה לבלתי היות לאיש
אל בנתי כי מר לי מאד מכם כי יצאה בי יד יהוה
1:14 ותשנה קולן ותבכינה עוד ותשק ערפה לחמותה ורות דבקה בה
"""
_LETTERS_TO_A_LINE, _MISREAD = 38, 0.05


def write_texts(folder: Path, leaves: Sequence[str], seed: int) -> tuple[Path, Path]:
    """Write the work, and a folder of leaves that hold its text in turn. The second is torn."""
    work, texts = folder / "Ruth.txt", folder / "transcriptions"
    work.write_text(f"Ruth\nVersion: Masoretic text\nLicence: Public domain\n{_RUTH}", "utf-8")
    texts.mkdir(exist_ok=True)
    for earlier in texts.glob("S* recto.txt"):
        earlier.unlink()
    lines = textwrap.wrap(" ".join(w for w in _RUTH.split() if ":" not in w), _LETTERS_TO_A_LINE)
    rng = np.random.default_rng(seed)
    for number, page in enumerate(np.array_split(lines, len(leaves))):
        text = tear("\n".join(page), rng)[0] if number == 1 else "\n".join(page)
        (texts / f"{leaves[number]} recto.txt").write_text(misread(text, _MISREAD, rng), "utf-8")
    return work, texts
