"""Real dlt pipelines, into a project with the `dbt` layout."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import dlt
import pyarrow as pa
import pytest
from dlt.pipeline.exceptions import PipelineStepFailed

from lakehouse import Client, LakehouseError
from lakehouse.dlt import LakehouseDestination


@pytest.fixture(scope="module")
def client(lake):
    return lake.create_project("dbt")


@pytest.fixture
def pipeline(lake, client, tmp_path_factory):
    """Makes a pipeline as a new machine would, with nothing on its disk. Its name is also its source's."""

    def make(name, token=lake.admin_token, **options):
        destination = LakehouseDestination({"url": lake.url, "token": token, "project": client.project})
        return dlt.pipeline(name, str(tmp_path_factory.mktemp("dlt")), destination=destination, **options)

    return make


def rows(client, sql):
    return [tuple(row.values()) for row in client.query(sql).to_arrow().to_pylist()]


def documented_query(label):
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    return re.search(rf"-- {label}:.*?\n(.*?);", page, re.DOTALL)[1]


@dlt.resource(primary_key="id")
def events(count, cursor=dlt.sources.incremental("id")):  # noqa: B008
    yield [{"id": number} for number in range(count)]


def test_a_source_keeps_its_names_children_and_values(pipeline, client):
    order = {
        "id": 2**62,
        "total": Decimal("12345678901234567890.123456789"),
        "placedAt": datetime(2030, 1, 2, 3, 4, 5, 6, UTC),
        "due": date(2030, 2, 1),
        "buyer": {"name": "Åse"},
        "extra": {"a": [1]},
        "items": [{"sku": "a", "tags": ["x", "y"]}],
    }

    @dlt.source
    def web_store():
        return dlt.resource([order], name="orders", columns={"extra": {"data_type": "json"}})

    pipeline("nightly").run(web_store())
    assert rows(
        client,
        """SELECT id, total, placed_at, due, buyer__name, typeof(extra), extra ->> '$.a[0]', sku, tags.value
        FROM raw.web_store__orders orders
        JOIN raw.web_store__orders__items items ON items._dlt_parent_id = orders._dlt_id
        JOIN raw.web_store__orders__items__tags tags ON tags._dlt_parent_id = items._dlt_id ORDER BY ALL""",
    ) == [(order["id"], order["total"], order["placedAt"], order["due"], "Åse", "JSON", "1", "a", tag) for tag in "xy"]
    assert not [name for (name,) in rows(client, "SHOW TABLES FROM raw") if "dlt" in name]


def test_an_incremental_load_resumes_on_a_new_machine(pipeline, client):
    pipeline("clicks").run(events(2))
    pipeline("clicks").run(events(4))
    assert rows(client, "SELECT id FROM raw.clicks__events ORDER BY id") == [(0,), (1,), (2,), (3,)]


@pytest.mark.parametrize("machine", ["same", "new"])
def test_a_refused_load_says_why_and_its_rows_come_with_the_next(pipeline, client, machine):
    table, first = f"raw.{machine}__events", pipeline(machine)
    client.write(pa.table({"id": [date(2030, 1, 1)]}), table)
    with pytest.raises(PipelineStepFailed, match=f'{table}: FILE_REFUSED: .*column "id"'):
        first.run(events(3))
    client.execute(f"DROP TABLE {table}")
    (first if machine == "same" else pipeline(machine)).run(events(3))
    assert rows(client, f"SELECT id FROM {table} ORDER BY id") == [(0,), (1,), (2,)]


def test_merge_and_replace_append_and_the_documented_queries_pick_the_newest(pipeline, client):
    shop = pipeline("shop")

    def run(orders, plans):
        shop.run(
            [
                dlt.resource(orders, name="orders", primary_key="id", write_disposition="merge"),
                dlt.resource(plans, name="plans", write_disposition="replace"),
            ]
        )

    def plans():
        return rows(client, f"SELECT name FROM ({documented_query('replace')})")

    run([{"id": 1, "state": "new"}, {"id": 2, "state": "new"}], [pa.table({"name": ["old", "older"]})])
    run([{"id": 2, "state": "paid", "fee": 3}], [pa.table({"name": ["current"]})])
    assert rows(client, "SELECT (SELECT count(*) FROM raw.shop__orders), count(*) FROM raw.shop__plans") == [(3, 3)]
    newest = rows(client, f"SELECT id, state, fee FROM ({documented_query('merge')}) ORDER BY id")
    assert newest == [(1, "new", None), (2, "paid", 3)]
    assert plans() == [("current",)]
    run([], [])
    assert plans() == rows(client, "FROM raw_current.shop__plans") == []


def test_a_view_covers_the_loads_of_release_0_1_0_and_no_incomplete_one(pipeline, client):
    pipeline("first").run(events(1))
    for load_id, state in [("1.0", "old"), ("2.0", "newer"), ("3.0", "incomplete")]:
        client.write(
            pa.table({"id": [1], "state": [state], "_dlt_load_id": [load_id], "_dlt_id": [state]}), "raw.aged__orders"
        )
        child = {
            "value": [state],
            "_dlt_root_id": [state],
            "_dlt_parent_id": [state],
            "_dlt_list_idx": [0],
            "_dlt_id": [load_id],
        }
        client.write(pa.table(child), "raw.aged__orders__tags")
    client.execute("INSERT INTO dlt.loads SELECT unnest(['1.0', '2.0']), 'aged', ['raw.aged__orders'], '2020-01-01'")
    client.execute("DROP TABLE dlt.table_loads")

    order = {"id": 2, "state": "new", "tags": ["new"]}
    pipeline("aged").run([order], table_name="orders", primary_key="id", write_disposition="merge")
    assert rows(client, "SELECT id, state FROM raw_current.aged__orders ORDER BY id") == [(1, "newer"), (2, "new")]
    assert rows(client, "SELECT value FROM raw_current.aged__orders__tags ORDER BY ALL") == [("new",), ("newer",)]


def test_a_view_is_replaced_only_when_its_query_changes_and_keeps_raws_masks(pipeline, client, lake):
    def replacements():
        statements = client.list_all("/v1/statements", "statements", query={"project": client.project})
        return sum('VIEW "raw_current"."crm__people"' in each["sql"] for each in statements)

    crm = pipeline("crm")
    for person in [{"id": 1}, {"id": 2}, {"id": 1, "email": "ada@example.com"}]:
        crm.run([person], table_name="people", primary_key="id", write_disposition="merge")
    assert replacements() == 2

    ana = lake.client(lake.create_user("views@example.com"), client.project)
    client.request(
        "POST", "grants", body={"privilege": "PRIVILEGE_READ", "schema": "raw_current", "grantee": "views@example.com"}
    )
    client.request(
        "PUT",
        "schemas/raw/tables/crm__people/policy",
        body={"masks": [{"column": "email", "kind": "MASK_KIND_DIGEST"}]},
    )
    assert rows(ana, "SELECT id, length(email) FROM raw_current.crm__people ORDER BY id") == [(1, 64), (2, None)]


def test_a_job_whose_answer_was_lost_is_applied_once(pipeline, client, monkeypatch):
    write, sent = Client.write, []

    def lose_first_answer(self, frame, table, **options):
        result = write(self, frame, table, **options)
        sent.append(table)
        if table == "raw.flaky__events" and sent.count(table) == 1:
            raise LakehouseError("CONNECTION_FAILED", "The answer was lost.")
        return result

    monkeypatch.setattr(Client, "write", lose_first_answer)
    pipeline("flaky").run(events(2))
    assert sent.count("raw.flaky__events") == 2
    assert rows(client, "SELECT id FROM raw.flaky__events ORDER BY id") == [(0,), (1,)]


def test_long_names_are_shortened_apart(pipeline, client):
    pipeline("wordy").run([{"a" * 60: [1], "a" * 61: [2]}], table_name="things")
    names = [name for (name,) in rows(client, "SHOW TABLES FROM raw") if name.startswith("wordy__things__")]
    assert sorted(rows(client, f"SELECT value FROM raw.{name}") for name in names) == [[(1,)], [(2,)]]


def test_a_loader_needs_only_write_on_two_schemas_and_may_be_set_up_by_variables(lake, client, tmp_path, monkeypatch):
    token = lake.create_user("loader@example.com")
    client.execute("CREATE SCHEMA cursors")
    for schema in ("raw", "cursors"):
        grant = {"privilege": "PRIVILEGE_WRITE", "schema": schema, "grantee": "loader@example.com"}
        client.request("POST", "grants", body=grant)
    monkeypatch.setenv("LAKEHOUSE_URL", lake.url)
    monkeypatch.setenv("DESTINATION__LAKEHOUSE__CREDENTIALS__TOKEN", token)
    monkeypatch.setenv("DESTINATION__LAKEHOUSE__CREDENTIALS__PROJECT", client.project)
    monkeypatch.setenv("DESTINATION__LAKEHOUSE__STATE_SCHEMA", "cursors")
    info = dlt.pipeline("modest", str(tmp_path), destination=LakehouseDestination()).run(events(1))
    assert token not in str(info)
    assert rows(client, "SELECT source, tables FROM cursors.loads") == [("modest", ["raw.modest__events"])]


def test_what_raw_cannot_do_is_refused(pipeline):
    with pytest.raises(PipelineStepFailed, match='"marts" is not a raw layer'):
        pipeline("astray", dataset_name="marts").run(events(1))
    for name, options, cause in [
        ("mirror", {"strategy": "cdc"}, "`cdc` merge strategy not supported"),
        ("scoped", {"strategy": "delete-insert", "destination_scope": "id > 0"}, '"people" has destination_scope'),
    ]:
        merge = {"disposition": "merge", **options}
        with pytest.raises(PipelineStepFailed, match=cause):
            pipeline(name).run([{"id": 1}], table_name="people", primary_key="id", write_disposition=merge)
