"""A model, its hooks and its constraints commit together or not at all."""


def test_a_failed_hook_takes_back_the_model_and_the_other_hooks(project):
    project.client.execute("CREATE TABLE main.log (entry VARCHAR)")

    def model(kind: str, value: int, last: str) -> None:
        before = ["insert into main.log values ('a;'); insert into main.log values ('b')"]
        outside = {"sql": "insert into main.log values ('outside')", "transaction": False}
        hooks = f"pre_hook={[outside, *before]}, post_hook={last!r}"
        project.models(orders=f"{{{{ config(materialized='{kind}', {hooks}) }}}} select {value} as id")

    model("view", 1, "select 1")
    project.run("run")
    model("table", 2, "select error('no')")
    project.run("run", failing={"orders"})
    assert project.tables() == {"orders": "VIEW"}
    assert project.rows("orders") == [[1]]
    assert project.client.execute("FROM main.log ORDER BY ALL").rows == [["a;"], ["b"], ["outside"], ["outside"]]
    assert not [
        each
        for each in project.client.request("GET", "/v1/sessions")["sessions"]
        if each["project"] == project.client.project
    ]


def test_an_operation_commits_each_statement(project):
    write = "{% call statement() %}create table main.made as select 1{% endcall %}"
    project.write("macros/make.sql", f"{{% macro make() %}}{write}{{% endmacro %}}")
    assert project.invoke("run-operation", "make").success
    assert project.client.execute("FROM main.made").rows == [[1]]


def test_a_contracts_constraints_refuse_a_build_and_stay_on_the_table(project):
    columns = [
        {"name": "id", "data_type": "int", "constraints": [{"type": "primary_key"}]},
        {
            "name": "units",
            "data_type": "int",
            "constraints": [{"type": "not_null"}, {"type": "check", "expression": "units > 0"}],
        },
    ]
    config = {"materialized": "table", "contract": {"enforced": True}}
    project.write("models/schema.yml", {"models": [{"name": "stock", "config": config, "columns": columns}]})
    project.models(stock="select 5 as units, 1 as id")
    project.run("run")
    project.models(stock="select id, units - 3 as units from {{ this }}")
    project.run("run")
    assert "CHECK_VIOLATED" in project.run("run", failing={"stock"})["stock"].message
    project.models(stock="select 1 as id, 1 as units from range(2)")
    assert "UNIQUE_VIOLATED" in project.run("run", failing={"stock"})["stock"].message
    assert project.rows("stock") == [[1, 2]]
    listed = "SELECT constraint_name FROM information_schema.table_constraints WHERE constraint_type = 'PRIMARY KEY'"
    assert project.client.execute(listed).rows == [["stock_pkey"]]
