"""Roman numerals."""

_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


def from_roman(numeral: str) -> int:
    """The value of a numeral below 400, in either case."""
    values = [_VALUES[letter] for letter in numeral.lower()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
