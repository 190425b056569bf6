"""Sessions and transactions."""

import pytest

from lakehouse import LakehouseError


def stored(client, table):
    return client.query(f"FROM {table} ORDER BY n").to_arrow()["n"].to_pylist()


def execute_all(session, *statements):
    for statement in statements:
        session.execute(statement)


def delete_and_give_up(transaction):
    transaction.execute("DELETE FROM curated.kept")
    raise KeyError


def test_a_transaction_commits_when_its_block_ends_and_rolls_back_if_it_raises(client):
    with client.transaction() as transaction:
        transaction.execute("CREATE TABLE curated.kept AS SELECT 1 AS n")
        assert stored(transaction, "curated.kept") == [1]
        with pytest.raises(LakehouseError, match="TABLE_NOT_FOUND"):
            stored(client, "curated.kept")
    with pytest.raises(KeyError), client.transaction() as transaction:
        delete_and_give_up(transaction)
    assert stored(client, "curated.kept") == [1]
    assert list(client.list_all("/v1/sessions", "sessions")) == []


def test_a_session_goes_on_after_a_savepoint_or_a_transaction_that_failed(client):
    client.execute("CREATE TABLE curated.numbers (n INT)")
    with client.session() as session:
        with pytest.raises(LakehouseError, match="READ_ONLY"), session.transaction(read_only=True):
            session.execute("INSERT INTO curated.numbers VALUES (0)")
        for _ in range(2):
            with session.transaction(isolation="repeatable read", idempotency_key="once"):
                session.execute("INSERT INTO curated.numbers VALUES (1)")
                with pytest.raises(LakehouseError, match="TABLE_NOT_FOUND"), session.savepoint():
                    execute_all(session, "INSERT INTO curated.numbers VALUES (2)", "FROM curated.missing")
                with pytest.raises(RuntimeError, match="savepoint"), session.transaction():
                    pass
    assert stored(client, "curated.numbers") == [1]
    with pytest.raises(LakehouseError, match="SESSION_ENDED"):
        session.execute("SELECT 1")


def test_a_statement_has_its_own_label_or_else_that_of_its_session(client):
    with client.session(label="model") as session:
        session.execute("SELECT 1")
        session.query("SELECT 2", label="own")
    newest = client.request("GET", "/v1/statements", query={"pageSize": 2})["statements"]
    assert [statement["label"] for statement in newest] == ["own", "model"]
