"""The one error of a failed call."""


class LakehouseError(Exception):
    """The server's own error, or one of two that only a client can see.

    `reason` is the stable cause to branch on, such as `TABLE_NOT_FOUND`. `CONNECTION_FAILED` means that no whole
    answer came, so a write may or may not have been applied. `UNEXPECTED_ANSWER` means that it was not Lakehouse's.
    `code` is the name of the gRPC status. `line` and `column` place the fault in the SQL, from 1.
    """

    def __init__(
        self,
        reason: str,
        message: str,
        *,
        code: str = "UNAVAILABLE",
        hint: str | None = None,
        request_id: str | None = None,
        statement_id: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message
        self.code = code
        self.hint = hint
        self.request_id = request_id
        self.statement_id = statement_id
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}" + (f"\nHint: {self.hint}" if self.hint else "")
