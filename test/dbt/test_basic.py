"""The materializations, tests and commands that every adapter has."""

from dbt.tests.adapter.basic import test_empty, test_incremental
from dbt.tests.adapter.basic.test_adapter_methods import TestBaseCaching
from dbt.tests.adapter.basic.test_base import TestSimpleMaterializations
from dbt.tests.adapter.basic.test_ephemeral import TestEphemeral
from dbt.tests.adapter.basic.test_generic_tests import TestGenericTests
from dbt.tests.adapter.basic.test_incremental import TestBaseIncrementalNotSchemaChange, Testincremental
from dbt.tests.adapter.basic.test_singular_tests import TestSingularTests
from dbt.tests.adapter.basic.test_singular_tests_ephemeral import TestSingularTestsEphemeral
from dbt.tests.adapter.basic.test_snapshot_check_cols import TestSnapshotCheckCols
from dbt.tests.adapter.basic.test_snapshot_timestamp import TestSnapshotTimestamp
from dbt.tests.adapter.basic.test_table_materialization import TestTableMat
from dbt.tests.adapter.basic.test_validate_connection import TestValidateConnection
from dbt.tests.adapter.concurrency.test_concurrency import TestConcurenncy
from dbt.tests.adapter.dbt_show.test_dbt_show import (
    TestPostgresShowLimit,
    TestPostgresShowSqlHeader,
    TestShowDoesNotHandleDoubleLimit,
)
from dbt.tests.adapter.ephemeral.test_ephemeral import TestEphemeralErrorHandling
from dbt.tests.adapter.relations.test_changing_relation_type import TestChangeRelationTypes
from dbt.tests.adapter.relations.test_dropping_schema_named import TestDropSchemaNamed
from dbt.tests.adapter.store_test_failures_tests.test_store_test_failures import (
    TestStoreTestFailures,
    TestStoreTestFailuresLimit,
)
from dbt.tests.adapter.unit_testing.test_case_insensitivity import TestPosgresUnitTestCaseInsensitivity
from dbt.tests.adapter.unit_testing.test_invalid_input import TestPostgresUnitTestInvalidInput
from dbt.tests.adapter.unit_testing.test_types import TestPostgresUnitTestingTypes


class TestEmpty(test_empty.BaseEmpty):
    pass


class TestIncrementalBadStrategy(test_incremental.BaseIncrementalBadStrategy):
    pass
