import re
from collections import Counter
from pathlib import Path

import genizah_mart


def test_a_class_name_means_one_thing():
    files = Path(genizah_mart.__file__).parent.rglob("*.py")
    names = Counter(
        name for file in files for name in re.findall(r"(?m)^class (\w+)", file.read_text("utf-8"))
    )
    assert len(names) > 100 and [name for name, n in names.items() if n > 1] == []
