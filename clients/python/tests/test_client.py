"""Statements, writes, files and errors."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pyarrow as pa
import pytest

from dev_lake import free_ports
from lakehouse import Client, Column, LakehouseError, quote_name


def rows(client, sql):
    return [tuple(row.values()) for row in client.query(sql).to_arrow().to_pylist()]


def failure(call, *args, **options):
    with pytest.raises(LakehouseError) as raised:
        call(*args, **options)
    return raised.value


def test_a_query_is_whole_and_a_statement_says_when_it_is_cut_off(client):
    assert client.query("FROM range(1500000)").to_arrow().num_rows == 1_500_000
    result = client.execute("FROM range(5)", max_rows=2)
    assert (result.columns, result.rows, result.truncated) == ([Column("range", "BIGINT")], [["0"], ["1"]], True)


def test_a_read_reports_the_snapshot_that_a_write_made(client):
    name = 'say "hi"; --'
    client.execute(f"CREATE TABLE curated.words ({quote_name(name)} VARCHAR)")
    sql = "INSERT INTO curated.words VALUES (?)"
    first, again = (client.execute(sql, ["it's"], idempotency_key="once") for _ in range(2))
    read = client.query("FROM words", schema="curated")
    assert read.to_arrow().to_pylist() == [{name: "it's"}]
    assert (first.rows_affected, again.snapshot_id, read.snapshot_id) == (1, first.snapshot_id, first.snapshot_id)
    assert client.request("GET", f"/v1/statements/{read.statement_id}")["statement"]["sql"] == "FROM words"


def test_write_modes(client):
    def write(ids, day, **options):
        result = client.write(pa.table({"id": ids, "day": [day] * len(ids)}), "curated.modes", **options)
        assert result.row_count == len(ids)
        return rows(client, "FROM curated.modes ORDER BY id")

    assert write([1, 2], "mon") == [(1, "mon"), (2, "mon")]
    assert write([2, 3], "tue", mode="merge", keys="id") == [(1, "mon"), (2, "tue"), (3, "tue")]
    assert write([4], "tue", mode="replace-partition", keys=["day"]) == [(1, "mon"), (4, "tue")]
    assert write([5], "wed", mode="replace") == [(5, "wed")]
    write([6], "wed", idempotency_key="six")
    assert write([6], "wed", idempotency_key="six") == [(5, "wed"), (6, "wed")]


def test_a_file_is_imported_in_the_encoding_that_is_named(client, tmp_path):
    path = tmp_path / "cities.csv"
    path.write_text("Cities\nEskişehir,1\nMuş,n/a\n", encoding="windows-1254")
    refusal = failure(client.import_file, path, "curated.cities")
    assert (refusal.reason, refusal.message[:7]) == ("FILE_REFUSED", "Line 2:")
    options = {"skip_rows": 1, "header": False, "null_markers": ["n/a"]}
    assert client.import_file(path, "curated.cities", encoding="windows-1254", **options).row_count == 2
    assert rows(client, "FROM curated.cities ORDER BY 1") == [("Eskişehir", 1), ("Muş", None)]
    assert failure(client.import_file, path, "curated.cities", skip_row=1).reason == "INVALID_REQUEST"


def test_a_write_goes_through_the_gate(client):
    written = client.write(pd.DataFrame({"Order ID": [7]}), "raw.orders")
    assert any('"Order ID" is order_id' in note for note in written.notes)
    assert rows(client, "SELECT order_id, _load_id FROM raw.orders") == [(7, written.statement_id)]
    refused = failure(client.write, pd.DataFrame({"order_id": ["seven"]}), "raw.orders")
    assert refused.reason == "FILE_REFUSED"
    assert "seven" in refused.message


def test_a_large_write_that_is_refused_at_once_gives_the_reason(client):
    frame = client.query("SELECT hash(range) AS noise FROM range(3000000)").to_arrow()
    refused = failure(client.write, frame, "raw.noise", mode="replace")
    assert refused.reason == "PERMISSION_DENIED"
    assert "append-only" in str(refused)


def test_threads_share_a_client_and_a_new_table(client):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: client.write(pa.table({"n": [n]}), "curated.shared"), range(4)))
    assert rows(client, "FROM curated.shared ORDER BY n") == [(0,), (1,), (2,), (3,)]
    loads = client.list_all("loads", "loads", query={"pageSize": 3})
    assert sum(load["table"] == "curated.shared" for load in loads) == 4


def test_a_user_reads_what_the_policy_leaves(lake, client):
    client.write(pa.table({"country": ["NO", "SE"]}), "curated.people")
    ann = lake.client(lake.create_user("ann@example.com"), client.project)
    grant = {"privilege": "PRIVILEGE_READ", "schema": "curated", "table": "people", "grantee": "ann@example.com"}
    client.request("POST", "grants", body=grant)
    client.request("PUT", "schemas/curated/tables/people/policy", body={"filter": "country = 'SE'"})
    assert rows(ann, "FROM curated.people") == [("SE",)]
    assert failure(ann.write, pa.table({"country": ["DK"]}), "curated.people").reason == "PERMISSION_DENIED"


def test_files(client):
    path = "reports/sales/2030-03-31/Q1 & ø+.pdf"
    client.put_file(path, b"\x00\xff")
    assert client.get_file(path) == b"\x00\xff"
    assert failure(client.put_file, path, b"other").reason == "ALREADY_EXISTS"


def test_errors_are_the_servers(lake, client):
    client.execute("CREATE TABLE curated.invoices (n INTEGER)")
    missing = failure(client.query, "SELECT 1\nFROM curated.invoice")
    assert (missing.reason, missing.code, missing.line, missing.column) == ("TABLE_NOT_FOUND", "NOT_FOUND", 2, 6)
    assert "invoices" in missing.hint
    assert str(missing) == f"TABLE_NOT_FOUND: {missing.message}\nHint: {missing.hint}"
    assert missing.request_id
    assert vars(pickle.loads(pickle.dumps(missing))) == vars(missing)
    assert failure(lake.client("wrong").query, "SELECT 1").reason == "UNAUTHENTICATED"


@contextmanager
def client_of_stranger(status, body, length):
    class Stranger(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Stranger) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield Client(f"http://127.0.0.1:{server.server_port}", "token")


@pytest.mark.parametrize(
    ("status", "length", "reason"),
    [(200, 6, "UNEXPECTED_ANSWER"), (502, 6, "UNEXPECTED_ANSWER"), (200, 99, "CONNECTION_FAILED")],
)
def test_an_answer_that_is_short_or_a_strangers_is_an_error(status, length, reason):
    with client_of_stranger(status, b"<html>", length) as client:
        assert failure(client.query, "SELECT 1").reason == reason


def test_no_server():
    assert failure(Client(f"http://127.0.0.1:{free_ports(1)}", "token").query, "").reason == "CONNECTION_FAILED"


def test_the_environment_names_the_lake(lake, monkeypatch):
    with pytest.raises(ValueError, match="LAKEHOUSE_URL"):
        Client()
    monkeypatch.setenv("LAKEHOUSE_URL", f"{lake.url}/")
    monkeypatch.setenv("LAKEHOUSE_TOKEN", f"{lake.admin_token}\n")
    assert rows(Client(), "SELECT 1") == [(1,)]
    with pytest.raises(ValueError, match="no token"):
        Client(token="")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda _: Client("127.0.0.1:7300", "token"), "HTTP address"),
        (lambda client: Client(client.url, "a\nb"), "characters"),
        (lambda client: client.query("SELECT ?", "a"), "list or a mapping"),
        (lambda client: client.query("SELECT ?", [{1}]), "type set"),
        (lambda client: client.write([{"n": 1}], "curated.t"), "not list"),
        (lambda client: client.write(pd.DataFrame(), "curated.t"), "no columns"),
        (lambda client: client.write(pa.table({"n": [1]}), "t"), "schema.table"),
        (lambda client: client.write(pa.table({"n": [1]}), "curated.t", mode="upsert"), "no mode"),
        (lambda client: client.put_file("reports/a/2030-01-01/a", "text"), "bytes"),
    ],
)
def test_misuse_is_named(client, call, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        call(client)


def test_any_request_takes_an_idempotency_key(client):
    def make(label):
        return client.request("POST", "/v1/tokens", body={"label": label}, idempotency_key="one token")

    assert make("laptop")["secret"] == make("laptop")["secret"]
    assert failure(make, "desktop").reason == "IDEMPOTENCY_KEY_REUSED"
