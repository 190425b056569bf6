import pytest

from dev_lake import Lake
from lakehouse import Client


@pytest.fixture(scope="module")
def client(lake: Lake) -> Client:
    """The administrator, in a project of the module's own that has `raw` and `curated`."""
    return lake.create_project()
