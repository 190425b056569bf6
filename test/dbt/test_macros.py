"""dbt's cross-database macros."""

import pytest
from dbt.tests.adapter.utils import fixture_get_intervals_between, test_get_intervals_between, test_timestamps
from dbt.tests.adapter.utils.data_types import test_type_float
from dbt.tests.adapter.utils.data_types.test_type_bigint import TestTypeBigInt
from dbt.tests.adapter.utils.data_types.test_type_boolean import TestTypeBoolean
from dbt.tests.adapter.utils.data_types.test_type_int import TestTypeInt
from dbt.tests.adapter.utils.data_types.test_type_numeric import TestTypeNumeric
from dbt.tests.adapter.utils.data_types.test_type_string import TestTypeString
from dbt.tests.adapter.utils.data_types.test_type_timestamp import TestTypeTimestamp
from dbt.tests.adapter.utils.test_any_value import TestAnyValue
from dbt.tests.adapter.utils.test_array_append import TestArrayAppend
from dbt.tests.adapter.utils.test_array_concat import TestArrayConcat
from dbt.tests.adapter.utils.test_array_construct import TestArrayConstruct
from dbt.tests.adapter.utils.test_bool_or import TestBoolOr
from dbt.tests.adapter.utils.test_cast import TestCast
from dbt.tests.adapter.utils.test_cast_bool_to_text import TestCastBoolToText
from dbt.tests.adapter.utils.test_concat import TestConcat
from dbt.tests.adapter.utils.test_current_timestamp import TestCurrentTimestamp
from dbt.tests.adapter.utils.test_date import TestDate
from dbt.tests.adapter.utils.test_date_spine import TestDateSpine
from dbt.tests.adapter.utils.test_date_trunc import TestDateTrunc
from dbt.tests.adapter.utils.test_dateadd import TestDateAdd
from dbt.tests.adapter.utils.test_datediff import TestDateDiff
from dbt.tests.adapter.utils.test_equals import TestEquals
from dbt.tests.adapter.utils.test_escape_single_quotes import TestEscapeSingleQuotes
from dbt.tests.adapter.utils.test_except import TestExcept
from dbt.tests.adapter.utils.test_generate_series import TestGenerateSeries
from dbt.tests.adapter.utils.test_get_powers_of_two import TestGetPowersOfTwo
from dbt.tests.adapter.utils.test_hash import TestHash
from dbt.tests.adapter.utils.test_intersect import TestIntersect
from dbt.tests.adapter.utils.test_last_day import TestLastDay
from dbt.tests.adapter.utils.test_length import TestLength
from dbt.tests.adapter.utils.test_listagg import TestListagg
from dbt.tests.adapter.utils.test_null_compare import TestMixedNullCompare, TestNullCompare
from dbt.tests.adapter.utils.test_position import TestPosition
from dbt.tests.adapter.utils.test_replace import TestReplace
from dbt.tests.adapter.utils.test_right import TestRight
from dbt.tests.adapter.utils.test_safe_cast import TestSafeCast
from dbt.tests.adapter.utils.test_source_freshness_custom_info import TestCalculateFreshnessMethod
from dbt.tests.adapter.utils.test_split_part import TestSplitPart
from dbt.tests.adapter.utils.test_string_literal import TestStringLiteral
from dbt.tests.adapter.utils.test_validate_sql import TestValidateSqlMethod


class TestGetIntervalsBetween(test_get_intervals_between.BaseGetIntervalsBetween):
    @pytest.fixture(scope="class")
    def models(self):
        """DuckDB reads no date with the month first."""
        sql = fixture_get_intervals_between.models__test_get_intervals_between_sql
        return {
            "test_get_intervals_between.yml": fixture_get_intervals_between.models__test_get_intervals_between_yml,
            "test_get_intervals_between.sql": sql.replace("09/01/2023", "2023-09-01").replace(
                "09/12/2023", "2023-09-12"
            ),
        }


class TestCurrentTimestamps(test_timestamps.BaseCurrentTimestamps):
    @pytest.fixture(scope="class")
    def expected_schema(self):
        return {
            "current_timestamp": "TIMESTAMP WITH TIME ZONE",
            "current_timestamp_in_utc_backcompat": "TIMESTAMP",
            "current_timestamp_backcompat": "TIMESTAMP",
        }


class TestTypeFloat(test_type_float.BaseTypeFloat):
    @pytest.fixture(scope="class")
    def project_config_update(self):
        """A seed's fractions are exact decimals, unless it says otherwise."""
        return {"seeds": {"+column_types": {"float_col": "double"}}}
