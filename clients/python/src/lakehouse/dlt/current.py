"""The query for a table's current rows: those that dlt's SQL destinations hold after the same loads. Pure.

Raw has every row of every load. The loads since the last replacement are numbered, and `_dlt_step` is that number.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from dlt.common.schema.typing import C_DLT_LOAD_ID, TTableSchema
from dlt.common.schema.utils import (
    get_active_record_timestamp,
    get_columns_names_with_prop,
    get_dedup_sort_tuple,
    get_validity_column_names,
)

from lakehouse import quote_name

POSITION = "_dlt_row_idx"
"""A merged row's place in its file. Where nothing else decides among the rows of one load, the first counts."""


@dataclass(frozen=True)
class RawTable:
    name: str
    """As `schema.table`."""
    hints: TTableSchema
    columns: Mapping[str, str]
    """The quoted name of each column in raw, by its name in dlt."""

    @property
    def quoted(self) -> str:
        return quote_name(*self.name.split("."))

    def having(self, hint: str) -> list[str]:
        return [self.columns[name] for name in get_columns_names_with_prop(self.hints, hint) if name in self.columns]


def current_rows(path: Sequence[RawTable], strategy: str | None, table_loads: str) -> str:
    """`path` leads from a root table to the wanted one. `strategy` is None if the root was never merged into."""
    root, table = path[0], path[-1]
    parts = {"steps": _steps(root, table_loads), "level_0": _root_rows(root, strategy)}
    for level, (parent, child) in enumerate(pairwise(path)):
        parts[f"level_{level + 1}"] = _nested_rows(child, parent, f"level_{level}", strategy)
    values = {name: table.columns[name] for name in table.hints["columns"] if name in table.columns}
    if strategy == "scd2" and table is root:
        parts |= _versions(root)
        values |= _validity(root)
    ctes = ",\n".join(f"{name} AS (\n  {sql}\n)" for name, sql in parts.items())
    return f"WITH {ctes}\nSELECT {', '.join(values.values())} FROM {list(parts)[-1]}"


def unsupported_option(table: TTableSchema) -> str | None:
    """The filters may differ in each load, and a view has one text for all."""
    if table.get("x-merge-source-filter"):
        return "source_filter"
    if table.get("x-merge-destination-scope"):
        return "destination_scope"
    if table.get("x-merge-skip-unchanged-rows") and get_columns_names_with_prop(table, "x-row-version"):
        return "row_version_column_name with skip_unchanged_rows"
    return None


def _steps(root: RawTable, table_loads: str) -> str:
    name = root.name.replace("'", "''")
    return f"""FROM (
    SELECT load_id AS _dlt_load, is_merge AS _dlt_merges, is_reset AS _dlt_resets, boundary_ts AS _dlt_boundary,
      row_number() OVER (ORDER BY completed_ts, load_id) AS _dlt_step
    FROM {table_loads} WHERE table_name = '{name}'
  ) QUALIFY _dlt_step >= max(if(_dlt_resets, _dlt_step, 0)) OVER ()"""


def _root_rows(root: RawTable, strategy: str | None) -> str:
    rows = f"FROM {root.quoted} JOIN steps ON {C_DLT_LOAD_ID} = _dlt_load"
    kept = _after_upserts(root) if strategy == "upsert" else _after_deletes(root) if strategy == "delete-insert" else []
    return rows + ("\n  QUALIFY " + "\n    AND ".join(f"({each})" for each in kept) if kept else "")


def _after_deletes(root: RawTable) -> list[str]:
    """A merge deletes the rows that share either key with one of its own, and inserts one for each primary key."""
    primary = root.having("primary_key")
    kept = [
        f"_dlt_step >= max(if(_dlt_merges, _dlt_step, 0)) OVER (PARTITION BY {', '.join(key)})"
        + "".join(f" OR {column} IS NULL" for column in key)
        for key in (primary, root.having("merge_key"))
        if key
    ]
    if primary and not root.hints.get("x-stage-data-deduplicated"):
        sort = get_dedup_sort_tuple(root.hints)
        order = [f"{root.columns[sort[0]]} {sort[1]}"] if sort and sort[0] in root.columns else []
        kept.append(_is_first(root, primary, order))
    if deleted := _is_deleted(root):
        kept.append(f"NOT {deleted}")
    return kept


def _after_upserts(root: RawTable) -> list[str]:
    """dlt inserts a row that is marked as deleted if its key is absent. So such rows delete and insert by turns."""
    key = root.having("primary_key")
    window = f"OVER (PARTITION BY {', '.join(key)})"
    kept = [f"_dlt_step >= max(if(_dlt_merges, _dlt_step, 0)) {window}", _is_first(root, key, [])]
    if deleted := _is_deleted(root):
        turns = f"list_distinct(list(_dlt_step) {window})"
        last_live = f"max(if({deleted}, 0, _dlt_step)) {window}"
        kept.append(f"NOT {deleted} OR len(list_filter({turns}, lambda turn: turn >= {last_live})) % 2 = 1")
    return kept


def _is_first(table: RawTable, key: Sequence[str], order: Sequence[str]) -> str:
    """The order leaves no tie, so that every read, and the views of nested tables, choose the same row."""
    ties = [table.columns[name] for name in ("_loaded_ts", POSITION) if name in table.columns]
    order = [*order, *ties, *table.having("row_key")]
    window = f"PARTITION BY {', '.join(key)}, _dlt_step ORDER BY {', '.join(order)}"
    return f"NOT _dlt_merges OR row_number() OVER ({window}) = 1"


def _is_deleted(root: RawTable) -> str | None:
    for name in get_columns_names_with_prop(root.hints, "hard_delete"):
        if name in root.columns:
            test = "IS TRUE" if root.hints["columns"][name]["data_type"] == "bool" else "IS NOT NULL"
            return f"(_dlt_merges AND {root.columns[name]} {test})"
    return None


def _nested_rows(table: RawTable, parent: RawTable, parents: str, strategy: str | None) -> str:
    """A nested row lasts as long as the parent that it came with. Under scd2, that is for ever."""
    parent_id = (parent.having("row_key") or parent.having("x-row-version"))[0]
    row_key = table.having("row_key")[0]
    if strategy == "upsert" and "parent" not in parent.hints and (deleted := _is_deleted(parent)):
        parents += f" WHERE NOT {deleted}"
    rows = f"""FROM {table.quoted} JOIN (
    SELECT DISTINCT {parent_id} AS _dlt_parent, _dlt_load, _dlt_step, _dlt_merges FROM {parents}
  ) ON {table.having("parent_key")[0]} = _dlt_parent"""
    if C_DLT_LOAD_ID in table.columns:
        # Release 0.1.0 gave nested rows no load id, and used no parent's id in two loads.
        rows += f" AND coalesce({C_DLT_LOAD_ID}, _dlt_load) = _dlt_load"
    if strategy == "scd2":
        return f"{rows}\n  QUALIFY _dlt_step = min(_dlt_step) OVER (PARTITION BY {row_key})"
    return f"{rows}\n  QUALIFY {_is_first(table, [row_key], [])}" if strategy else rows


def _versions(root: RawTable) -> dict[str, str]:
    """A version lasts for as long as each load that could retire it brings it again.

    Those loads are its `turns`: all of them, or the ones that have its merge key. A NULL key is never retired.
    """
    version, keys = root.having("x-row-version")[0], root.having("merge_key")
    scope = "true" if not keys else keys[0] if len(keys) == 1 else f"concat({', '.join(keys)})"
    run = f"PARTITION BY {version}, _dlt_scope, _dlt_run"
    return {
        "turns": f"""SELECT _dlt_scope, _dlt_step AS _dlt_turn_step, row_number() OVER later AS _dlt_turn,
    lead(_dlt_boundary) OVER later AS _dlt_next
  FROM (SELECT DISTINCT {scope} AS _dlt_scope, _dlt_step, _dlt_boundary FROM {"level_0" if keys else "steps"})
  WINDOW later AS (PARTITION BY _dlt_scope ORDER BY _dlt_step)""",
        "runs": f"""SELECT *,
    coalesce(_dlt_turn - dense_rank() OVER (PARTITION BY {version}, _dlt_scope ORDER BY _dlt_step), 0) AS _dlt_run
  FROM level_0 LEFT JOIN turns ON {scope} = _dlt_scope AND _dlt_step = _dlt_turn_step""",
        "versions": f"""SELECT *, arg_max_null(_dlt_next, _dlt_step) OVER ({run}) AS _dlt_retired
  FROM runs QUALIFY _dlt_step = min(_dlt_step) OVER ({run})""",
    }


def _validity(root: RawTable) -> dict[str, str]:
    start, end = map(str, get_validity_column_names(root.hints))
    active = get_active_record_timestamp(root.hints)
    until = f"coalesce(_dlt_retired, TIMESTAMPTZ '{active.isoformat()}')" if active else "_dlt_retired"
    return {start: f"_dlt_boundary AS {quote_name(start)}", end: f"{until} AS {quote_name(end)}"}
