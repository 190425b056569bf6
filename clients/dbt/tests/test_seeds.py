"""Seeds that are larger than a request, and seeds in raw."""

import pyarrow as pa


def test_a_seed_may_be_larger_than_a_request(project):
    project.write("seeds/large.csv", "id,text\n" + "".join(f"{id},{'é' * 10_000}\n" for id in range(300)))
    project.run("seed")
    sql = "SELECT count(DISTINCT id)::INT, count(*)::INT, min(length(text))::INT FROM marts.large"
    assert project.client.execute(sql).rows == [[300, 300, 10_000]]


def test_a_seed_in_raw_retracts_its_earlier_load_and_no_other(project):
    def seed(text: str, *flags: str, failing=frozenset()):
        project.write("seeds/shop__zips.csv", text)
        return project.run("seed", *flags, failing=failing)["shop__zips"]

    def rows():
        return project.client.execute("SELECT * EXCLUDE (_load_id, _loaded_ts) FROM raw.shop__zips ORDER BY ALL").rows

    project.write("macros/layers.sql", "{% macro generate_schema_name(name, node) %}raw{% endmacro %}")
    project.write("seeds/schema.yml", {"seeds": [{"name": "shop__zips", "config": {"column_types": {"zip": "text"}}}]})
    seed("zip,people\n01234,1\n")
    project.client.write(pa.table({"zip": ["other"], "people": [0]}), "raw.shop__zips")
    for _ in range(2):
        seed("zip,people\n01234,2\n")
    assert rows() == [["01234", 2], ["other", 0]]
    states = [load["state"] for load in project.client.list_all("loads", "loads")]
    assert states == ["LOAD_STATE_LOADED", "LOAD_STATE_LOADED", "LOAD_STATE_RETRACTED"]

    assert "FILE_REFUSED" in seed("zip,people\n01234,many\n", failing={"shop__zips"}).message
    assert rows() == [["01234", 2], ["other", 0]]
    seed("zip,people\n01234,many\n", "--full-refresh")
    assert rows() == [["01234", "many"]]
