"""What is set on a mart outlasts dbt's runs, and no run shows a reader more than the mart does."""

import json
import os
import subprocess
import time
from urllib.request import Request, urlopen

import deltalake
import pyarrow as pa
import pyarrow.parquet as pq

from dev_lake import CLI

MARTS = {
    "rebuilt": "materialized='table'",
    "merged": "materialized='incremental', unique_key='id', incremental_strategy='merge',"
    " on_schema_change='append_new_columns'",
    "viewed": "materialized='view'",
}


def test_policy_grant_share_and_publication_survive(project, lake):
    owner, name = project.client, project.client.project
    reader = f"{name}@example.com"
    ana = lake.client(lake.create_user(reader), name)

    def cli(*args: str) -> str:
        variables = {**os.environ, "LAKEHOUSE_URL": lake.url, "LAKEHOUSE_TOKEN": lake.admin_token}
        return subprocess.check_output([CLI, "--project", name, *args], env=variables, text=True)

    def run_with(count: int, *flags: str) -> None:
        rows = f"select range::int as id, 'card ' || range as card from range({count})"
        project.models(**{mart: f"{{{{ config({config}) }}}} {rows}" for mart, config in MARTS.items()})
        project.run("run", *flags)

    def published(mart: str) -> list[dict[str, object]]:
        """Once the copy has caught up."""
        newest = max(int(version) for version, *_ in owner.execute(f"DESCRIBE HISTORY marts.{mart}").rows)
        deadline = time.monotonic() + 60
        while True:
            [copy] = [copy for copy in owner.request("GET", "delta/copies")["copies"] if copy["table"] == mart]
            if int(copy["snapshotId"]) >= newest:
                table = deltalake.DeltaTable(lake.storage / "_projects" / name / "marts" / mart)
                return pa.table(deltalake.QueryBuilder().register("t", table).execute("SELECT * FROM t")).to_pylist()
            assert time.monotonic() < deadline, copy
            time.sleep(0.2)

    run_with(2)
    cli("share", "create", name)
    cli("grant", "read", "marts", reader)
    for mart in MARTS:
        cli("policy", "set", f"marts.{mart}", "--filter", "id % 2 = 0", "--mask", "card=blank")
        cli("share", "add", name, f"marts.{mart}", "--filter", "id > 0")
    for mart in ("rebuilt", "merged"):
        cli("publish", "delta", f"marts.{mart}", "--copy", "governed")
    profile = json.loads(cli("share", "recipient", name, "Acme"))

    for count, flags in [(4, []), (6, ["--full-refresh"])]:
        run_with(count, *flags)
        visible = [{"id": id, "card": None} for id in range(0, count, 2)]
        for mart in MARTS:
            assert len(project.rows(mart)) == count
            assert by_id(ana.query(f"FROM marts.{mart}").to_arrow().to_pylist()) == visible
            assert by_id(shared(profile, name, mart)) == visible[1:]
        assert [by_id(published(mart)) for mart in ("rebuilt", "merged")] == [visible, visible]

    statements = owner.list_all("/v1/statements", "statements", query={"project": name})
    filled = {table for each in statements if int(each["rowCount"]) for table in each["tablesWritten"]}
    assert filled == {"marts.rebuilt", "marts.merged"}


def by_id(rows):
    return sorted(rows, key=lambda row: row["id"])


def shared(profile, share: str, mart: str) -> list[dict[str, object]]:
    """The rows that a recipient gets over Delta Sharing."""
    url = f"{profile['endpoint']}/shares/{share}/schemas/marts/tables/{mart}/query"
    headers = {"Authorization": f"Bearer {profile['bearerToken']}", "Content-Type": "application/json"}
    with urlopen(Request(url, b"{}", headers)) as answer:
        links = [line["file"]["url"] for line in map(json.loads, answer) if "file" in line]
    rows = []
    for link in links:
        with urlopen(link) as file:
            rows += pq.read_table(pa.BufferReader(file.read())).to_pylist()
    return rows
