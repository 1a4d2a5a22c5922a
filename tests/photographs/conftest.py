import pytest

from genizah_mart.photographs.synthetic import write_photographs


@pytest.fixture(scope="session")
def scribes(tmp_path_factory):
    """Three synthetic photographs by each of four scribes, in order."""
    hands = {f"leaf {i}": i // 3 for i in range(12)}
    return write_photographs(tmp_path_factory.mktemp("scribes"), hands)
