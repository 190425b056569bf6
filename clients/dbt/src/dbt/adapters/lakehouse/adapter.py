"""What the adapter tells dbt of the lake. The SQL is in `dbt/include/lakehouse/macros`."""

from typing import TYPE_CHECKING

from dbt.adapters.base import available
from dbt.adapters.base.impl import ConstraintSupport
from dbt.adapters.sql import SQLAdapter
from dbt_common.contracts.constraints import ConstraintType

from dbt.adapters.lakehouse.connections import LakehouseConnectionManager
from dbt.adapters.lakehouse.relation import LakehouseColumn, LakehouseRelation

if TYPE_CHECKING:
    import agate

_MOST_DIGITS = 38


class LakehouseAdapter(SQLAdapter):
    ConnectionManager = LakehouseConnectionManager
    Relation = LakehouseRelation
    Column = LakehouseColumn

    CONSTRAINT_SUPPORT = dict.fromkeys(ConstraintType, ConstraintSupport.NOT_SUPPORTED)

    @classmethod
    def date_function(cls) -> str:
        return "now()"

    @classmethod
    def is_cancelable(cls) -> bool:
        return False

    @available
    def valid_incremental_strategies(self) -> list[str]:
        return ["append", "merge"]

    @classmethod
    def convert_integer_type(cls, agate_table: "agate.Table", col_idx: int) -> str:
        return "bigint"

    @classmethod
    def convert_number_type(cls, agate_table: "agate.Table", col_idx: int) -> str:
        """A decimal that holds the seed's numbers exactly, if there is one."""
        numbers = agate_table.columns[col_idx].values_without_nulls()
        if not all(number.is_finite() for number in numbers):
            return "double"
        scale = max([0, *(-number.as_tuple().exponent for number in numbers)])
        whole = max([0, *(number.adjusted() + 1 for number in numbers)])
        return f"decimal({_MOST_DIGITS}, {scale})" if whole + scale <= _MOST_DIGITS else "double"

    @available
    def columns_as_text(self, agate_table: "agate.Table") -> list[list[str | None]]:
        return [[None if value is None else str(value) for value in column] for column in agate_table.columns]
