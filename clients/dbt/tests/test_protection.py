"""Masks and filters on a source reach the models that dbt builds from it, and those stay useful."""

import pytest

from lakehouse import LakehouseError

NEWEST = """
select id, region, email, md5(email) as person_key, amount, seen from {{ source('shop', 'orders') }}
qualify row_number() over (partition by id order by seen desc) = 1
"""
LATER = """
select * from {{ ref('newest') }}
{% if is_incremental() %} where seen > (select max(seen) from {{ this }}) {% endif %}
"""
REGIONS = " select region, sum(amount)::int as total from {{ ref('merged') }} group by 1"
MODELS = {
    "newest": "{{ config(materialized='table') }}" + NEWEST,
    "merged": "{{ config(materialized='incremental', unique_key='id') }}" + LATER,
    "appended": "{{ config(materialized='incremental') }}" + LATER,
    "regions": "{{ config(materialized='table') }}" + REGIONS,
    "overall": "{{ config(materialized='table') }} select sum(total)::int as total from {{ ref('regions') }}",
}


def test_an_analyst_reads_deduplicated_and_incremental_models(project, lake):
    owner = project.client
    analyst = f"analyst.{owner.project}@example.com"
    ana = lake.client(lake.create_user(analyst), owner.project)
    owner.execute("CREATE SCHEMA shop")
    owner.execute("""CREATE TABLE shop.orders AS FROM (VALUES
        (1, 'eu', 'a@example.com', 5, 1), (1, 'eu', 'a@example.com', 10, 2), (2, 'us', 'b@example.com', 20, 3)
      ) t(id, region, email, amount, seen)""")
    project.write("models/sources.yml", {"sources": [{"name": "shop", "tables": [{"name": "orders"}]}]})
    project.models(**MODELS)
    project.run("run")

    policy = {"filter": "region = 'eu'", "masks": [{"column": "email", "kind": "MASK_KIND_DIGEST"}]}
    owner.request("PUT", "schemas/shop/tables/orders/policy", body=policy)
    owner.request("POST", "grants", body={"privilege": "PRIVILEGE_READ", "schema": "marts", "grantee": analyst})
    with pytest.raises(LakehouseError, match="is held"):
        ana.execute("FROM marts.overall")
    owner.request("POST", "releases", body={"schema": "marts", "table": "overall"})

    owner.execute("INSERT INTO shop.orders VALUES (2, 'eu', 'b@example.com', 30, 4), (3, 'us', 'c@example.com', 40, 5)")
    for flags in ([], ["--full-refresh"]):
        project.run("run", *flags)
        for model in ("newest", "merged", "appended"):
            sql = f"SELECT id, amount, length(email)::INT, length(person_key)::INT FROM marts.{model} ORDER BY id"
            assert ana.execute(sql).rows == [[1, 10, 64, 64], [2, 30, 64, 64]]
        assert ana.execute("FROM marts.regions").rows == [["eu", 40]]
        assert ana.execute("FROM marts.overall").rows == [[80]]
