"""How the lake's tables and columns differ from dbt's defaults."""

from dataclasses import dataclass
from typing import ClassVar

from dbt.adapters.base import BaseRelation, Column
from dbt.adapters.contracts.relation import ComponentName, RelationType

from lakehouse import quote_name


@dataclass(frozen=True, eq=False, repr=False)
class LakehouseRelation(BaseRelation):
    replaceable_relations: frozenset[str] = frozenset({RelationType.MaterializedView})

    def quoted(self, identifier: str) -> str:
        return quote_name(identifier)

    def _is_exactish_match(self, field: ComponentName, value: str) -> bool:
        """The lake keeps names in lower case, even quoted ones."""
        return self.path.get_lowered_part(field) == value.lower()


class LakehouseColumn(Column):
    """`dtype` is the whole type, such as `DECIMAL(18,3)`. Text has no length."""

    TYPE_LABELS: ClassVar[dict[str, str]] = {**Column.TYPE_LABELS, "FLOAT": "DOUBLE"}

    @property
    def quoted(self) -> str:
        return quote_name(self.column)

    @property
    def data_type(self) -> str:
        return self.dtype

    def is_numeric(self) -> bool:
        return self.dtype.startswith("DECIMAL(") and self.dtype.endswith(")")

    def is_integer(self) -> bool:
        return self.dtype.removeprefix("U") in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
