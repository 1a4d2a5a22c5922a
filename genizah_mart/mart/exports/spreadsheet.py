"""Keep text from turning into a formula when a spreadsheet opens a CSV file."""

import re

# A lone sign is harmless. Text that only looks guarded is guarded too, so that the guard can be
# taken off again. The pattern is valid for Python, polars and DuckDB alike.
FORMULA_START = r"^('*(?:\s*[=+\-@][\s\S]|[\t\r]))"
_FORMULA = re.compile(FORMULA_START)


def as_text_cell(value: object) -> object:
    """`value`, behind an apostrophe if it is text that a spreadsheet would compute."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
