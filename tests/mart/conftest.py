import shutil

import pytest

from tests.mart.small_mart import refresh


@pytest.fixture(scope="session")
def small_folder(tmp_path_factory):
    return refresh(tmp_path_factory.mktemp("small")).parent


@pytest.fixture
def new_mart(small_folder, tmp_path):
    """Makes private copies of a refreshed small mart, each with its sources beside it."""
    return lambda name="data": shutil.copytree(small_folder, tmp_path / name) / "mart.duckdb"
