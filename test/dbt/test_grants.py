"""`grants`. The suite's second privilege, `insert`, is the lake's `write`."""

import pytest
from dbt.tests.adapter.grants import (
    test_incremental_grants,
    test_invalid_grants,
    test_model_grants,
    test_seed_grants,
    test_snapshot_grants,
)


@pytest.fixture(scope="module", autouse=True)
def _users(lake):
    with pytest.MonkeyPatch.context() as patch:
        for number in (1, 2, 3):
            lake.create_user(f"user{number}@example.com")
            patch.setenv(f"DBT_TEST_USER_{number}", f"user{number}@example.com")
        yield


class Privileges:
    def privilege_grantee_name_overrides(self):
        return {**super().privilege_grantee_name_overrides(), "insert": "write"}


class TestModelGrants(Privileges, test_model_grants.BaseModelGrants):
    pass


class TestIncrementalGrants(Privileges, test_incremental_grants.BaseIncrementalGrants):
    pass


class TestSeedGrants(Privileges, test_seed_grants.BaseSeedGrants):
    pass


class TestSnapshotGrants(Privileges, test_snapshot_grants.BaseSnapshotGrants):
    pass


class TestInvalidGrants(Privileges, test_invalid_grants.BaseInvalidGrants):
    def grantee_does_not_exist_error(self):
        return "invalid_user"

    def privilege_does_not_exist_error(self):
        return "fake_privilege"
