"""Grants, masks, filters and tags from a model's YAML take effect with its build."""

import pytest

from lakehouse import LakehouseError

KINDS = {"kept": "table", "seen": "view", "stored": "materialized_view"}
ROWS = "from (values (1, 'eu', 'ada', 'x'), (2, 'us', 'bob', 'y')) t(id, region, name, card)"


def test_a_model_is_born_with_its_rules_and_follows_their_changes(project, lake):
    owner = project.client
    reader, group = f"rules.{owner.project}@example.com", f"g{owner.project}"
    ana = lake.client(lake.create_user(reader), owner.project)
    owner.request("POST", "/v1/groups", body={"name": group})
    owner.request("PUT", "tag-policies/secret", body={"mask": {"kind": "MASK_KIND_BLANK"}})

    def build(grants, mask, failing=frozenset(), **table):
        config = {"grants": grants, "meta": {"lakehouse": table}}
        columns = [
            {"name": "name", "config": {"meta": {"lakehouse": {"mask": mask}}}},
            {"name": "card", "config": {"meta": {"lakehouse": {"tags": ["secret"]}}}},
        ]
        models = [
            {"name": name, "config": {"materialized": KINDS[name], **config}, "columns": columns} for name in KINDS
        ]
        project.write("models/schema.yml", {"models": models})
        project.run("run", failing=failing)

    def shown():
        return [ana.execute(f"FROM marts.{name} ORDER BY id").rows for name in KINDS]

    def exempt():
        return owner.request("GET", "schemas/marts/tables/kept/policy")["policies"][0]["exemptGroups"]

    project.models(**dict.fromkeys(KINDS, ROWS))
    build({"select": [reader, "nobody@example.com"]}, "blank", failing=set(KINDS))
    assert project.tables() == {}

    build(
        {"select": [reader], "all": [reader]},
        "left(name, 1) || ';'",
        row_filter="region = 'eu' -- only",
        exempt_groups=[group],
    )
    assert shown() == [[[1, "eu", "a;", None]]] * 3
    assert exempt() == [group]

    build({name: [reader] for name in ("select", "insert", "update", "delete")}, None, exempt_groups=[])
    assert shown() == [[[1, "eu", "ada", None]]] * 3
    assert exempt() == []

    build({"select": [f"group:{group}"]}, None, row_filter=None)
    for name in KINDS:
        with pytest.raises(LakehouseError, match="NOT_FOUND"):
            ana.execute(f"FROM marts.{name}")
