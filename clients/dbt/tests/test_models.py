"""dbt itself, against a real lake."""

import json
from datetime import UTC, datetime

TABLE = "{{ config(materialized='table') }}"
LAYERS = "{% macro generate_schema_name(name, node) %}{{ name or 'marts' }}{% endmacro %}"


def incremental(sql: str = "from main.changes", **config: object) -> str:
    settings = ", ".join(f"{name}={value!r}" for name, value in {"materialized": "incremental", **config}.items())
    return f"{{{{ config({settings}) }}}} {sql} -- a last comment"


def test_tables_and_views_are_built_rebuilt_and_swapped(project):
    project.client.execute("CREATE TABLE main.log (entry VARCHAR)")
    project.models(
        Order=TABLE + "select 1 as id -- a last comment",
        doubled="select id * 2 as id from {{ ref('Order') }}",
        kept="{{ config(materialized='table', schema='own',"
        " pre_hook=before_begin(\"insert into main.log values ('pre')\"),"
        " post_hook='insert into main.log select id from {{ this }}') }} select 'post' as id",
        steady=TABLE + "select 1 as id",
    )
    results = project.run("run")
    assert project.tables() == {"order": "BASE TABLE", "doubled": "VIEW", "steady": "BASE TABLE"}
    assert project.rows("doubled") == [[2]]
    assert project.client.execute("FROM main.log ORDER BY entry DESC").rows == [["pre"], ["post"]]
    statement = project.client.request("GET", f"/v1/statements/{results['kept'].adapter_response['query_id']}")
    assert statement["statement"]["tablesWritten"] == ["marts_own.kept"]
    assert statement["statement"]["label"] == "kept"

    project.models(Order="select 5 as id", doubled=TABLE + "select id * 2 as id from {{ ref('Order') }}")
    project.models(steady=TABLE + "select 'two'::int as id")
    results = project.run("run", failing={"steady"})
    assert project.tables() == {"order": "VIEW", "doubled": "BASE TABLE", "steady": "BASE TABLE"}
    assert project.rows("doubled") == [[10]]
    assert "INVALID_VALUE" in results["steady"].message
    assert project.rows("steady") == [[1]]


def test_incremental_models_append_merge_and_follow_their_columns(project):
    def change(rows: str) -> None:
        project.client.execute(f"CREATE OR REPLACE TABLE main.changes AS {rows}")

    newer = "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}"
    project.models(
        appended=incremental("from main.changes" + newer),
        merged=incremental(unique_key="id", incremental_strategy="merge"),
        partly=incremental(unique_key=["id", "shop"], incremental_strategy="merge", merge_exclude_columns=["state"]),
        grown=incremental(unique_key="id", on_schema_change="append_new_columns"),
        synced=incremental("select columns('id|note|old') from main.changes", on_schema_change="sync_all_columns"),
        strict=incremental(on_schema_change="fail"),
    )
    change("FROM (VALUES (1, 'a', 'new', 0), (2, 'a', 'new', 0)) t(id, shop, state, old)")
    project.run("run")
    project.models(
        synced=incremental("select id::bigint as id, note from main.changes", on_schema_change="sync_all_columns")
    )
    change("FROM (VALUES ('paid', 2, 'a', 1, 'x'), ('new', 3, 'a', 1, 'y')) t(state, id, shop, old, note)")
    results = project.run("run", failing={"strict"})

    first, third = [1, "a", "new", 0], [3, "a", "new", 1]
    assert project.rows("appended") == [first, [2, "a", "new", 0], third]
    assert project.rows("merged") == [first, [2, "a", "paid", 1], third]
    assert project.rows("partly") == [first, [2, "a", "new", 1], third]
    assert project.rows("grown") == [[*first, None], [2, "a", "paid", 1, "x"], [*third, "y"]]
    assert project.rows("synced") == [["1", None], ["2", "x"], ["2", None], ["3", "y"]]
    assert results["merged"].adapter_response["rows_affected"] == 2
    assert "differ in the columns note." in results["strict"].message
    assert project.tables().keys() == results.keys()

    project.run("run", "--full-refresh", "--select", "strict")
    assert project.rows("strict") == [["new", 3, "a", 1, "y"], ["paid", 2, "a", 1, "x"]]


def test_merge_takes_one_row_for_each_key(project):
    def change(rows):
        project.client.execute(f"CREATE OR REPLACE TABLE main.picks AS FROM (VALUES {rows}) t(id, fruit)")

    project.models(basket=incremental("from main.picks", unique_key="id", incremental_strategy="merge"))
    change("(1, 'apple'), (1, 'pear'), (1, 'plum')")
    assert "repeat their unique_key (id)" in project.run("run", failing={"basket"})["basket"].message
    assert project.tables() == {}

    change("(1, 'apple'), (NULL, 'fig')")
    project.run("run")
    change("(2, 'lime'), (NULL, 'date')")
    project.run("run")
    change("(1, 'kiwi'), (3, 'sloe'), (3, 'pear')")
    assert "repeat their unique_key (id)" in project.run("run", failing={"basket"})["basket"].message
    assert project.rows("basket") == [[1, "apple"], [2, "lime"], [None, "date"]]


def test_seeds_keep_their_values(project):
    project.write(
        "seeds/prices.csv",
        'id,"the ""name""?",price,is_new,since,zip,blank\n'
        "9007199254740993,o'hara; ?,0.123456789012345678901,true,2030-01-31,01234,\n"
        "2,,12345,false,,98765,\n",
    )
    project.write("seeds/none.csv", "id,name\n")
    project.write("seeds/long.csv", "id\n" + "\n".join(map(str, range(20_000))))
    project.write("seeds/schema.yml", {"seeds": [{"name": "prices", "config": {"column_types": {"zip": "varchar"}}}]})
    project.run("seed")
    project.run("seed", "--select", "prices")
    assert project.rows("prices") == [
        ["2", None, "12345." + "0" * 21, False, None, "98765", None],
        ["9007199254740993", "o'hara; ?", "0.123456789012345678901", True, "2030-01-31", "01234", None],
    ]
    assert project.client.execute("FROM marts.prices").columns[1].name == 'the "name"?'
    assert project.rows("none") == []
    assert project.client.execute("SELECT count(DISTINCT id) FROM marts.long").rows == [["20000"]]


def test_tests_and_contracts_pass_and_fail(project):
    project.models(
        orders=TABLE + "from (values (1, 'paid'), (2, 'lost'), (2, 'lost')) t(id, state)",
        paid="select id from {{ ref('orders') }} where state = 'paid'",
        promised=TABLE + "select 'text' as id",
    )
    tests = [
        {"not_null": {"name": "has_id"}},
        {"unique": {"name": "id_once", "config": {"store_failures": True}}},
        {"relationships": {"name": "all_paid", "arguments": {"to": "ref('paid')", "field": "id"}}},
    ]
    contract = {"config": {"contract": {"enforced": True}}, "columns": [{"name": "id", "data_type": "int"}]}
    given = [{"input": "ref('orders')", "rows": [{"id": 7, "state": "paid"}, {"id": 8, "state": "lost"}]}]
    project.write(
        "models/schema.yml",
        {
            "models": [
                {"name": "orders", "columns": [{"name": "id", "data_tests": tests}]},
                {"name": "paid", **contract},
                {"name": "promised", **contract},
            ],
            "unit_tests": [
                {"name": f"gives_{id}", "model": "paid", "given": given, "expect": {"rows": [{"id": id}]}}
                for id in (7, 8)
            ],
        },
    )
    assert "data type mismatch" in project.run("run", failing={"promised"})["promised"].message
    results = project.run("test", failing={"id_once", "all_paid", "gives_8"})
    assert {name: (result.status, result.failures) for name, result in results.items()} == {
        "has_id": ("pass", 0),
        "id_once": ("fail", 1),
        "all_paid": ("fail", 2),
        "gives_7": ("pass", 0),
        "gives_8": ("fail", 1),
    }
    assert project.client.execute("FROM marts_dbt_test__audit.id_once").rows == [[2, "2"]]
    assert project.tables().keys() == {"orders", "paid"}


def test_a_unit_test_runs_in_a_layer_with_a_name_pattern(project):
    project.write("macros/layers.sql", LAYERS)
    project.models(stg_shop__orders="{{ config(schema='staging') }} select 1 as id")
    case = {"name": "has_one_" + "row_" * 20, "model": "stg_shop__orders", "given": [], "expect": {"rows": [{"id": 1}]}}
    project.write("models/schema.yml", {"unit_tests": [case]})
    assert project.run("build").keys() == {case["name"], "stg_shop__orders"}


def test_documentation_freshness_and_macros(project):
    project.client.execute("CREATE TABLE main.events AS SELECT TIMESTAMPTZ '2020-01-31 09:00:00.5Z' AS seen")
    project.models(
        facts=TABLE
        + """
        {% set row = run_query("select count(*), 1.5, date '2030-01-31' from range(3)")[0] if execute else none %}
        select {{ row[0] + row[1] if row }} as total, {{ row[2].year if row }} as year,
          {{ dbt.dateadd("month", "1", "date '2030-01-31'") }}::date, {{ dbt.last_day("date '2030-04-02'", "month") }},
          {{ dbt.datediff("'2030-01-31'", "'2030-02-02'", "day") }}, {{ dbt.safe_cast("'x'", dbt.type_int()) }},
          {{ dbt.listagg("range", "'-'", "order by range desc", 2) }}, {{ dbt.listagg("7") }},
          {{ dbt.current_timestamp() }} = now()
        from range(3)""",
        seen="select total from {{ ref('facts') }}",
    )
    documented = {
        "description": "Ana's facts",
        "config": {"persist_docs": {"relation": True, "columns": True}},
        "columns": [{"name": "total", "description": "It's a sum"}],
    }
    stale = {"loaded_at_field": "seen", "freshness": {"error_after": {"count": 1, "period": "day"}}}
    project.write(
        "models/schema.yml",
        {
            "models": [{"name": name, **documented} for name in ("facts", "seen")],
            "sources": [{"name": "main", "tables": [{"name": "events", "config": stale}]}],
        },
    )
    project.run("run")
    assert project.rows("facts") == [["4.5", 2030, "2030-02-28", "2030-04-30", "2", None, "2-1", "7,7,7", True]]

    assert project.invoke("docs", "generate").success
    nodes = json.loads((project.folder / "target/catalog.json").read_text())["nodes"]
    assert [nodes[f"model.p.{name}"]["metadata"]["comment"] for name in ("facts", "seen")] == ["Ana's facts"] * 2
    total = {"name": "total", "type": "DECIMAL(2,1)", "index": 1, "comment": "It's a sum"}
    assert nodes["model.p.facts"]["columns"]["total"] == total

    events = project.run("source", "freshness", failing={"events"})["events"]
    assert events.max_loaded_at == datetime(2020, 1, 31, 9, 0, 0, 500_000, UTC)


def test_macros_for_duckdb_come_before_the_defaults(project):
    def macros(name: str, *prefixes: str) -> str:
        return "".join(f"{{% macro {prefix}__{name}() %}}'{prefix}'{{% endmacro %}}" for prefix in prefixes)

    project.write("macros/all.sql", macros("a", "default", "duckdb") + macros("b", "duckdb", "lakehouse"))
    project.models(found="select {{ adapter.dispatch('a')() }} as a, {{ adapter.dispatch('b')() }} as b")
    project.run("run")
    assert project.rows("found") == [["duckdb", "lakehouse"]]


def test_what_cannot_be_done_says_why(project, lake):
    project.models(
        granted="{{ config(grants={'insert': ['admin@localhost']}) }} select 1 as id",
        swapped=incremental("select 1 as id", incremental_strategy="insert_overwrite"),
        misspelt="{{ config(meta={'lakehouse': {'filter': 'id > 1'}}) }} select 1 as id",
        hasty="{{ config(materialized='materialized_view', refresh='always') }} select 1 as id",
        misnamed="{{ config(schema='staging') }} select 1 as id",
        greedy="{{ run_query('from range(1000001)') if execute and flags.WHICH == 'build' }} select 1 as id",
    )
    project.write("macros/layers.sql", LAYERS)
    project.models(empty="select 1 as id")
    causes = {
        "granted": "No privilege here is just INSERT",
        "swapped": "'insert_overwrite' is not valid",
        "misspelt": "takes only row_filter, exempt_groups, tags",
        "hasty": "not 'always'",
        "misnamed": "its names look like stg_<source>__<entity>",
        "greedy": "too large to fetch",
    }
    results = project.run("build", failing=set(causes))
    for name, cause in causes.items():
        assert cause in results[name].message
    assert project.tables().keys() == {"empty"}
    assert lake.admin_token not in (project.folder / "logs/dbt.log").read_text()

    profile = (project.folder / "profiles.yml").read_text()
    for token, cause in [("wrong", "UNAUTHENTICATED"), ("''", "There is no token")]:
        project.write("profiles.yml", profile.replace(lake.admin_token, token))
        assert cause in str(project.invoke("run", "--select", "empty").exception)
