"""Snapshots, and the incremental strategies that replace rows."""

from datetime import date

SOURCES = {"sources": [{"name": "main", "tables": [{"name": "changes", "config": {"event_time": "seen"}}]}]}


def change(project, rows: str) -> None:
    sql = f"SELECT id, state, (DATE '2020-01-01' + day - 1)::TIMESTAMP AS seen FROM (VALUES {rows}) t(id, state, day)"
    project.client.execute(f"CREATE OR REPLACE TABLE main.changes AS {sql}")


def test_snapshots_keep_versions_and_deletions(project):
    configs = {
        "timed": {"strategy": "timestamp", "updated_at": "seen", "hard_deletes": "invalidate"},
        "checked": {"strategy": "check", "check_cols": ["state"], "hard_deletes": "new_record"},
    }
    relation = "source('main', 'changes')"
    snapshots = [
        {"name": name, "relation": relation, "config": {"unique_key": "id", **configs[name]}} for name in configs
    ]
    project.write("models/sources.yml", SOURCES)
    project.write("snapshots/all.yml", {"snapshots": snapshots})
    change(project, "(1, 'new', 1), (2, 'new', 1), (3, 'new', 1)")
    project.run("snapshot")
    change(project, "(1, 'paid', 2), (2, 'new', 2)")
    project.run("snapshot")

    def versions(table: str, more: str) -> list[list[object]]:
        sql = f"SELECT id, state, dbt_valid_to IS NULL, {more} FROM marts.{table} ORDER BY id, dbt_valid_from"
        return project.client.execute(sql).rows

    assert versions("timed", "day(dbt_valid_from)::INT") == [
        [1, "new", False, 1],
        [1, "paid", True, 2],
        [2, "new", False, 1],
        [2, "new", True, 2],
        [3, "new", False, 1],
    ]
    assert versions("checked", "dbt_is_deleted") == [
        [1, "new", False, "False"],
        [1, "paid", True, "False"],
        [2, "new", True, "False"],
        [3, "new", False, "False"],
        [3, "new", True, "True"],
    ]
    assert project.tables().keys() == configs.keys()


def test_delete_insert_is_the_default_and_a_batch_replaces_its_period(project):
    batches = f"incremental_strategy='microbatch', event_time='seen', batch_size='day', begin='{date(2020, 1, 1)}'"
    rows = "select id, state, seen from {{ source('main', 'changes') }}"
    project.write("models/sources.yml", SOURCES)
    project.models(
        swapped="{{ config(materialized='incremental', unique_key='id') }}" + rows,
        batched=f"{{{{ config(materialized='incremental', {batches}) }}}}" + rows,
    )
    change(project, "(1, 'a', 1), (1, 'b', 2), (2, 'a', 2), (3, 'a', 3)")
    project.run("run", "--event-time-start", "2020-01-01", "--event-time-end", "2020-01-04")
    change(project, "(1, 'c', 1), (1, 'd', 2), (1, 'e', 2)")
    project.run("run", "--event-time-start", "2020-01-02", "--event-time-end", "2020-01-03")
    assert [row[:2] for row in project.rows("swapped")] == [[1, "c"], [1, "d"], [1, "e"], [2, "a"], [3, "a"]]
    assert [row[:2] for row in project.rows("batched")] == [[1, "a"], [1, "d"], [1, "e"], [3, "a"]]
