"""The client's calls."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Literal, get_args
from urllib.parse import quote

from lakehouse.connection import Connection, Json
from lakehouse.frames import read_frame, write_parquet
from lakehouse.results import WriteResult
from lakehouse.session import Isolation, Session
from lakehouse.statements import Statements, columns_of

WriteMode = Literal["append", "replace", "merge", "replace-partition"]


class Client(Statements):
    """One project of a lake, as one caller. It holds nothing open, and threads may share it.

    `url` and `token` default to `LAKEHOUSE_URL` and `LAKEHOUSE_TOKEN`. A failed call raises LakehouseError.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, project: str = "lake") -> None:
        self.url = _given(url, "URL")
        self.project = project
        self._connection = Connection(self.url, _given(token, "token"))

    def session(self, *, label: str | None = None) -> Session:
        """Makes a session. Use it in a `with` block, or close it."""
        return Session(self._connection, self.project, label)

    @contextmanager
    def transaction(
        self, *, isolation: Isolation | None = None, read_only: bool = False, idempotency_key: str | None = None
    ) -> Iterator[Session]:
        """As `Session.transaction`, in a session of its own. Only the statements of what it yields are part of it."""
        with (
            self.session() as session,
            session.transaction(isolation=isolation, read_only=read_only, idempotency_key=idempotency_key),
        ):
            yield session

    def write(
        self,
        frame: object,
        table: str,
        *,
        mode: WriteMode = "append",
        keys: str | Sequence[str] = (),
        sources: str | Sequence[str] = (),
        copies: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
    ) -> WriteResult:
        """Puts a pandas, Polars or Arrow table through the gate into `schema.table`, in one commit.

        The table is created if need be. `keys` identify a row for a merge, or the partition that is replaced.
        `sources` are the tables that the rows were made from, whose policies then follow. Each column counts as
        computed from all of them, unless `copies` maps it to the `schema.table.column` that it holds unchanged.
        """
        header = self._import_header(table, mode, keys, idempotency_key) | _lineage(sources, copies)
        with TemporaryFile() as file:
            write_parquet(read_frame(frame), file)
            file.seek(0)
            return self._import({**header, "fileName": f"{header['table']}.parquet"}, file)

    def import_file(
        self,
        path: str | os.PathLike[str],
        table: str,
        *,
        mode: WriteMode = "append",
        keys: str | Sequence[str] = (),
        sources: str | Sequence[str] = (),
        copies: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
        encoding: str | None = None,
        **read_options: str | int | bool | Sequence[str],
    ) -> WriteResult:
        """Puts a CSV, JSON, xlsx or Parquet file through the gate into `schema.table`, as `write` does a frame.

        Text must be UTF-8, unless it has a byte-order mark or `encoding` names another, such as `windows-1252`.
        `read_options` are the API's other ones, in snake_case: `skip_rows=2`, `header=False`, `null_markers=["n/a"]`.
        """
        options = {
            name: str(value).lower() if isinstance(value, bool) else value for name, value in read_options.items()
        }
        header = self._import_header(table, mode, keys, idempotency_key) | _lineage(sources, copies)
        with open(path, "rb") as file:
            return self._import({**options, **header, "fileName": os.path.basename(path), "encoding": encoding}, file)

    def put_file(self, path: str, content: bytes | IO[bytes], *, idempotency_key: str | None = None) -> None:
        """Writes to a file area: `reports/<report>/<yyyy-mm-dd>/…` or `sandbox/<user>/…`."""
        if isinstance(content, str):
            raise TypeError("A file's content is bytes. Encode the text first.")
        self._connection.send("PUT", self._route("files/content"), {"path": path}, content, idempotency_key).json()

    def get_file(self, path: str) -> bytes:
        return self._connection.send("GET", self._route("files/content"), {"path": path}).body

    def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: Json | None = None,
        idempotency_key: str | None = None,
    ) -> Json:
        """Any other call of the REST API. A path without a leading `/` is under `/v1/projects/<project>/`.

        A change that is sent again with the same `idempotency_key` gives the first answer, and is not applied again.
        """
        return self._connection.send(method, self._route(path), query, body, idempotency_key).json()

    def list_all(self, path: str, field: str, *, query: Mapping[str, object] | None = None) -> Iterator[Json]:
        """The items of every page of a listing, such as `list_all("loads", "loads")`."""
        token = None
        while token != "":
            page = self.request("GET", path, query={**(query or {}), "pageToken": token})
            yield from page[field]
            token = page["nextPageToken"]

    def _import_header(
        self, table: str, mode: WriteMode, keys: str | Sequence[str], idempotency_key: str | None
    ) -> Json:
        schema, _, name = table.partition(".")
        if not schema or not name or "." in name:
            raise ValueError(f'Name the table as schema.table, not "{table}".')
        if mode not in get_args(WriteMode):
            raise ValueError(f'There is no mode "{mode}". Choose from {", ".join(get_args(WriteMode))}.')
        return {
            "project": self.project,
            "schema": schema,
            "table": name,
            "mode": f"WRITE_MODE_{mode.upper().replace('-', '_')}",
            "keys": keys,
            "idempotencyKey": idempotency_key,
        }

    def _import(self, header: Json, file: IO[bytes]) -> WriteResult:
        answer = self._connection.send("POST", "/v1/imports", header, file).json()
        return WriteResult(
            statement_id=answer["statementId"],
            snapshot_id=int(answer["snapshotId"]),
            row_count=int(answer["rowCount"]),
            columns=columns_of(answer),
            notes=answer["notes"],
        )

    def _route(self, path: str) -> str:
        return path if path.startswith("/") else f"/v1/projects/{quote(self.project, safe='')}/{path}"


def _given(value: str | None, name: str) -> str:
    # An empty token is a caller's mistake, and must not act as whoever the environment names.
    variable = f"LAKEHOUSE_{name.upper()}"
    if found := (os.environ.get(variable, "") if value is None else value).strip():
        return found
    raise ValueError(f"There is no {name} for the lake. Pass one, or set {variable}.")


def _lineage(sources: str | Sequence[str], copies: Mapping[str, str] | None) -> Json:
    return {"sources": sources, "copies": [f"{column}={source}" for column, source in (copies or {}).items()]}
