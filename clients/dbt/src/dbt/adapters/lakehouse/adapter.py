"""What the adapter tells dbt of the lake. The SQL is in `dbt/include/lakehouse/macros`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from dbt.adapters.base import BaseRelation, available
from dbt.adapters.base.impl import ConstraintSupport
from dbt.adapters.contracts.relation import RelationType
from dbt.adapters.sql import SQLAdapter
from dbt_common.contracts.constraints import ConstraintType

from dbt.adapters.lakehouse.connections import Handle, LakehouseConnectionManager
from dbt.adapters.lakehouse.protection import Node, protection_clauses
from dbt.adapters.lakehouse.relation import LakehouseColumn, LakehouseRelation
from dbt.adapters.lakehouse.seeds import Batch, batches_of, load_into_raw
from lakehouse import LakehouseError
from lakehouse.connection import Json
from lakehouse.layout import Layout

if TYPE_CHECKING:
    import agate

_MOST_DIGITS = 38


class LakehouseAdapter(SQLAdapter):
    ConnectionManager = LakehouseConnectionManager
    Relation = LakehouseRelation
    Column = LakehouseColumn

    CONSTRAINT_SUPPORT: ClassVar[dict[ConstraintType, ConstraintSupport]] = {  # type: ignore[misc]
        **dict.fromkeys(ConstraintType, ConstraintSupport.ENFORCED),
        ConstraintType.foreign_key: ConstraintSupport.NOT_ENFORCED,
    }

    @classmethod
    def date_function(cls) -> str:
        return "now()"

    def valid_incremental_strategies(self) -> list[str]:
        return ["append", "delete+insert", "merge", "microbatch"]

    def pre_model_hook(self, config: Mapping[str, Any]) -> None:
        with self._lake() as lake:
            lake.materializing = True

    @available
    def begin(self) -> None:
        """Opens the node's transaction, unless a hook has."""
        if not self.connections.get_thread_connection().transaction_open:
            self.connections.begin()

    @available
    def standardize_grants_dict(self, grants_table: "agate.Table") -> dict[str, list[str]]:
        grants: dict[str, list[str]] = {}
        for row in grants_table:
            grants.setdefault(row["privilege"].lower(), []).append(row["grantee"])
        return grants

    @classmethod
    def convert_number_type(cls, agate_table: "agate.Table", col_idx: int) -> str:
        """An integer or a decimal that holds the seed's numbers exactly, if there is one."""
        numbers = agate_table.columns[col_idx].values_without_nulls()
        if not all(number.is_finite() for number in numbers):
            return "double"
        scale = max([0, *(-number.as_tuple().exponent for number in numbers)])
        largest = max((number.copy_abs() for number in numbers), default=0)
        if scale == 0 and largest < 2**63:
            return "integer" if largest < 2**31 else "bigint"
        whole = max([0, *(number.adjusted() + 1 for number in numbers)])
        return f"decimal({_MOST_DIGITS}, {scale})" if whole + scale <= _MOST_DIGITS else "double"

    @available
    def seed_batches(self, seed: "agate.Table") -> Iterator[Batch]:
        return batches_of(seed)

    @available
    def is_raw(self, relation: BaseRelation) -> bool:
        with self._lake() as lake:
            return Layout.of(lake.client).is_raw(_place(relation)[0])

    @available
    def load_seed_into_raw(self, staged: BaseRelation, relation: BaseRelation, exists: bool) -> None:
        with self._lake() as lake:
            rows = lake.session.query(f"FROM {staged}").to_arrow()
            load_into_raw(lake.client, rows, *_place(relation), exists=exists)

    def list_relations_without_caching(self, schema_relation: BaseRelation) -> list[BaseRelation]:
        """information_schema lists a materialized view as its table, and not at all until it is built."""
        listed = {relation.identifier: relation for relation in super().list_relations_without_caching(schema_relation)}
        for name in self._materialized_views(schema_relation):
            listed[name] = self.Relation.create(
                schema_relation.database, schema_relation.schema, name, RelationType.MaterializedView
            )
        return list(listed.values())

    @available
    def get_materialized_view(self, relation: BaseRelation) -> dict[str, str] | None:
        """Its `sql`, and its `refresh` as a statement spells it."""
        if not (view := self._materialized_views(relation).get(_place(relation)[1])):
            return None
        refresh = view["refresh"].removeprefix("REFRESH_SCHEDULE_").replace("_", " ").lower()
        if cron := view.get("cron"):
            refresh = self.cron_schedule(cron["expression"], cron["timeZone"])
        return {"sql": view["sql"], "refresh": refresh}

    @available
    def cron_schedule(self, expression: str, time_zone: str) -> str:
        expression, time_zone = (str(text).strip().replace("'", "''") for text in (expression, time_zone))
        return f"cron '{expression}' at time zone '{time_zone}'"

    @available
    def protection_clauses(self, relation: BaseRelation, node: Node) -> list[str]:
        return protection_clauses(node, lambda: self._exempt_groups(*_place(relation)))

    def _exempt_groups(self, schema: str, table: str) -> list[str]:
        with self._lake() as lake:
            try:
                policies = lake.client.request("GET", f"schemas/{schema}/tables/{table}/policy")["policies"]
            except LakehouseError as error:
                if error.reason == "TABLE_NOT_FOUND":
                    return []
                raise
        return [group for policy in policies for group in policy["exemptGroups"]]

    def _materialized_views(self, beside: BaseRelation) -> dict[str, Json]:
        with self._lake() as lake:
            views = lake.client.list_all("materialized-views", "views")
            return {view["name"]: view for view in views if view["schema"] == _place(beside)[0]}

    @contextmanager
    def _lake(self) -> Iterator[Handle]:
        """For calls of the API. Their errors become dbt's."""
        with self.connections.exception_handler(""):
            yield self.connections.get_thread_connection().handle


def _place(relation: BaseRelation) -> tuple[str, str]:
    return str(relation.schema).lower(), str(relation.identifier).lower()
