import pytest

from dev_lake import Lake
from lakehouse import Client


@pytest.fixture(scope="module")
def client(lake: Lake) -> Client:
    """The administrator, in a project of the module's own that has `raw` and `curated`."""
    client = lake.create_project()
    client.request("POST", "grants", body={"privilege": "PRIVILEGE_READ_REPORTS", "grantee": "admin@localhost"})
    return client
