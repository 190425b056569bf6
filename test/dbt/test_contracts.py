"""Contracts and their constraints. The overrides give the lake's names of types, its DDL and its messages."""

import inspect

import pytest
from dbt.tests.adapter.constraints import fixtures
from dbt.tests.adapter.constraints import test_constraints as theirs


class Types:
    @pytest.fixture
    def string_type(self):
        return "VARCHAR"

    @pytest.fixture
    def int_type(self):
        return "INTEGER"

    @pytest.fixture
    def data_types(self):
        return [
            ["1", "integer", "INTEGER"],
            ["'1'", "text", "VARCHAR"],
            ["true", "bool", "BOOLEAN"],
            ["'2013-11-03 00:00:00-07'::timestamptz", "timestamptz", "TIMESTAMP WITH TIME ZONE"],
            ["'2013-11-03 00:00:00'::timestamp", "timestamp", "TIMESTAMP"],
            ["ARRAY['a','b','c']", "text[]", "VARCHAR[]"],
            ["ARRAY[1,2,3]", "int[]", "INTEGER[]"],
            ["'1'::numeric", "numeric", "DECIMAL"],
            ["""'{"bar": "baz"}'::json""", "json", "JSON"],
        ]


class Ddl:
    """The suite's statement, as the lake's adapter begins it."""

    @pytest.fixture(scope="class")
    def expected_sql(self):
        return inspect.unwrap(super().expected_sql)(self).replace("create table", "create or replace table")


class Refusal:
    @pytest.fixture(scope="class")
    def expected_error_messages(self):
        return ["CONSTRAINT_VIOLATED", "id"]


class Header:
    """No statement may read a setting, so the model shows the header's work by reading a temporary table."""

    @pytest.fixture(scope="class")
    def models(self):
        return {
            "my_model_contract_sql_header.sql": f"""{{{{ config({self.config}) }}}}
                {{% call set_sql_header(config) %}}
                create or replace temp table zone as select 'Asia/Kolkata' as column_name;
                {{% endcall %}}
                from zone""",
            "constraints_schema.yml": fixtures.model_contract_header_schema_yml,
        }


class TestTableHeader(Header, theirs.BaseTableContractSqlHeader):
    config = "materialized='table'"


class TestIncrementalHeader(Header, theirs.BaseIncrementalContractSqlHeader):
    config = "materialized='incremental', on_schema_change='append_new_columns'"


class TestTableConstraintsColumnsEqual(Types, theirs.BaseTableConstraintsColumnsEqual):
    pass


class TestViewConstraintsColumnsEqual(Types, theirs.BaseViewConstraintsColumnsEqual):
    pass


class TestIncrementalConstraintsColumnsEqual(Types, theirs.BaseIncrementalConstraintsColumnsEqual):
    pass


class TestConstraintsRuntimeDdlEnforcement(Ddl, theirs.BaseConstraintsRuntimeDdlEnforcement):
    pass


class TestIncrementalConstraintsRuntimeDdlEnforcement(Ddl, theirs.BaseIncrementalConstraintsRuntimeDdlEnforcement):
    pass


class TestModelConstraintsRuntimeEnforcement(Ddl, theirs.BaseModelConstraintsRuntimeEnforcement):
    pass


class TestConstraintQuotedColumn(Ddl, theirs.BaseConstraintQuotedColumn):
    pass


class TestConstraintsRollback(Refusal, theirs.BaseConstraintsRollback):
    pass


class TestIncrementalConstraintsRollback(Refusal, theirs.BaseIncrementalConstraintsRollback):
    pass


class TestIncrementalForeignKeyConstraint(theirs.BaseIncrementalForeignKeyConstraint):
    pass
