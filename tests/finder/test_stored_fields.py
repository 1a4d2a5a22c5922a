"""What a family's fields may be, and how they come back from the cache."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pytest

from genizah_mart.finder.serving.storage import OutdatedError, assembled, flattened


class Span(NamedTuple):
    first: int
    last: int


@dataclass
class Holder:
    spans: dict[str, Span | None]
    anything: Any


@pytest.mark.parametrize("value", [(1, "a"), [(), {}], {1: (2, [3]), "a": None}, {}, 0.5])
def test_a_field_with_no_real_annotation_keeps_its_type(value):
    holder = Holder({"a": Span(1, 2), "b": None}, value)
    assert repr(assembled(flattened(holder), Holder)) == repr(holder)


@pytest.mark.parametrize(
    "array",
    [np.eye(3, 2, dtype=np.float16).T, np.empty((0, 2), bool), np.arange(6)[::2], np.array(["א"])],
)
def test_an_array_keeps_its_values_and_shape(array):
    found = assembled(flattened(array), np.ndarray)
    assert found.shape == array.shape and (found == array).all() and found.flags.writeable


def test_a_record_is_never_read_back_as_something_else():
    with pytest.raises(OutdatedError, match="not annotated"):
        assembled(flattened(Holder({}, Span(1, 2))), Holder)
