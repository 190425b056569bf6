"""Sends a request, and turns every way in which that can fail into a LakehouseError."""

import json
import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from typing import IO, Any
from urllib.parse import urlencode, urlsplit

from lakehouse.error import LakehouseError

Json = dict[str, Any]

_CONNECT_SECONDS = 30


@dataclass(frozen=True)
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    def json(self) -> Json:
        try:
            if isinstance(fields := json.loads(self.body), dict):
                return fields
        except ValueError:
            pass
        raise self.unexpected()

    def unexpected(self) -> LakehouseError:
        return LakehouseError(
            "UNEXPECTED_ANSWER",
            f"The answer, with HTTP status {self.status}, is not from Lakehouse.",
            hint="Check the URL, and any proxy in front of the gateway.",
        )


class Connection:
    """Each request has a socket of its own, so threads can share this, and an interrupt cancels the statement."""

    def __init__(self, url: str, token: str) -> None:
        self._address = urlsplit(url)
        if self._address.scheme not in ("http", "https") or not self._address.hostname or self._address.username:
            raise ValueError("The lake's URL is not a plain HTTP address. It looks like http://127.0.0.1:7300.")
        if not re.fullmatch("[!-~]+", token):
            raise ValueError("The token holds characters that no token has.")
        self._token = token

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, object] | None = None,
        body: Json | bytes | IO[bytes] | None = None,
        idempotency_key: str | None = None,
    ) -> Answer:
        """Gives a whole, successful answer. A dict is sent as JSON, and `None` in the query is left out."""
        address = self._address
        given = {name: value for name, value in (query or {}).items() if value is not None}
        target = address.path.rstrip("/") + path + (f"?{urlencode(given, doseq=True)}" if given else "")
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/octet-stream"}
        if idempotency_key:
            headers["Idempotency-Key"] = idempotency_key
        if isinstance(body, dict):
            body = json.dumps(body, allow_nan=False).encode()
            headers["Content-Type"] = "application/json"

        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        try:
            with closing(kind(address.netloc, timeout=_CONNECT_SECONDS, blocksize=2**18)) as http:
                http.connect()
                # The server limits a statement's time.
                http.sock.settimeout(None)
                http.request(method, target, body, headers)
                with http.getresponse() as response:
                    answer = Answer(response.status, response.headers, response.read())
        except (OSError, HTTPException) as cause:
            message = f"No whole answer came from {address.scheme}://{address.netloc} ({cause})."
            raise LakehouseError("CONNECTION_FAILED", message) from cause
        if answer.status != 200:
            raise _error_in(answer)
        return answer


def _error_in(answer: Answer) -> LakehouseError:
    error = answer.json().get("error")
    if not isinstance(error, dict) or "reason" not in error:
        return answer.unexpected()
    position = error.get("position") or {}
    return LakehouseError(
        error["reason"],
        error["message"],
        code=error["code"],
        hint=error.get("hint") or None,
        request_id=error.get("requestId"),
        statement_id=error.get("statementId"),
        line=position.get("line"),
        column=position.get("column"),
    )
