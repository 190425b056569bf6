"""Incremental models."""

import inspect

import pytest
from dbt.tests.adapter.incremental import test_incremental_merge_exclude_columns, test_incremental_microbatch
from dbt.tests.adapter.incremental.test_incremental_on_schema_change import TestIncrementalOnSchemaChange
from dbt.tests.adapter.incremental.test_incremental_predicates import (
    TestIncrementalPredicatesDeleteInsert,
    TestPredicatesDeleteInsert,
)
from dbt.tests.adapter.incremental.test_incremental_unique_id import TestIncrementalUniqueKey


class TestMergeExcludeColumns(test_incremental_merge_exclude_columns.BaseMergeExcludeColumns):
    pass


class TestMicrobatch(test_incremental_microbatch.BaseMicrobatch):
    """DuckDB reads no offset of one digit, which the suite's timestamps have."""

    @pytest.fixture(scope="class")
    def input_model_sql(self):
        return inspect.unwrap(super().input_model_sql)(self).replace(":00-0", ":00")

    @pytest.fixture(scope="class")
    def insert_two_rows_sql(self, project):
        return inspect.unwrap(super().insert_two_rows_sql)(self, project).replace(":00-0", ":00")
