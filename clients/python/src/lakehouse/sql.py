"""The only ways in which a name or a value goes into a statement."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from numbers import Integral
from uuid import UUID

Parameters = Sequence[object] | Mapping[str, object]
"""A list for `?` or `$1`, or a mapping for `$name`."""


def quote_name(*parts: str) -> str:
    """`quote_name("sales", "orders")` is `"sales"."orders"`."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


def encode_parameters(parameters: Parameters | None) -> object:
    """As JSON. A value that JSON would change goes as the text that DuckDB casts back to it."""
    if parameters is None:
        return None
    if isinstance(parameters, Mapping):
        return {name: _encode(value) for name, value in parameters.items()}
    if isinstance(parameters, str | bytes) or not isinstance(parameters, Sequence):
        raise TypeError("Give parameters as a list or a mapping, even if there is only one.")
    return [_encode(value) for value in parameters]


def _encode(value: object) -> object:
    match value:
        case None | bool() | str():
            return value
        case Integral():
            return int(value) if abs(int(value)) < 2**53 else str(value)
        case float():
            return value if math.isfinite(value) else str(value)
        case Decimal():
            return format(value, "f")
        case date() | time() | UUID():
            return str(value)
        case bytes():
            return "".join(f"\\x{byte:02X}" for byte in value)
        case list() | tuple():
            items = [_encode(item) for item in value]
            # A list has one type, so if one number has to be text, all are.
            if any(isinstance(item, str) and not isinstance(was, str) for item, was in zip(items, value, strict=True)):
                return [None if item is None else str(item) for item in items]
            return items
    raise TypeError(f"A parameter can't be of the type {type(value).__name__}. Send it as text, and cast that.")
